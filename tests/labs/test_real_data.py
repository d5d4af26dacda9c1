"""The right answers on the courses' own files. These need MLLABS_DATA."""

import csv
import json
from pathlib import Path

import numpy as np
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import f1_score
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

import students
from helpers import EXTRAS, TENNIS, ZOO, lines, load_json, process, read_enron, write
from mllabs.evaluation import text_selection
from mllabs.evaluation.splits import stratified_folds
from mllabs.features.tokens import bag_of_words
from mllabs.parsers.formats import read_table
from mllabs.parsers.messages import read_messages

PHONEME = """\
Accuracy: 0.875000 (70 out of 80 correct)

   prediction
      0  1
    ------
  0| 36  4
  1|  6 34
"""
MODELS = "nb", "multinomial", "bernoulli", "logistic", "knn", "auto"


@pytest.fixture
def lab(mllabs, data):
    return lambda call: mllabs("lab", *call.split(), "--input", data / "input").ok()


@pytest.mark.parametrize(
    ("call", "written", "expected", "printed"),
    [
        ("NB tennis", "outputNB/tennis.labels", "tennis.labels", TENNIS),
        ("NB zoo", "outputNB/zoo.labels", "zoo.labels", ZOO),
        ("LR phoneme 0.02 --handout", "outputLR/phoneme.labels", "phoneme.handout.labels", PHONEME),
        ("spam enron", "nb1.json", "nb1.json", None),
        ("spam enron 1e-8 1e-7 1e-6 1e-5 1e-4", "nb2.json", "nb2.json", None),
        ("knn ocr", "output/knn/ocr.labels", "ocr.labels", None),
        ("news news", "output/news/news.labels", "news.labels", None),
    ],
)
def test_files_equal_the_expected_bytes(lab, data, call, written, expected, printed):
    outcome = lab(call)
    assert Path(written).read_bytes() == (data / "expected" / expected).read_bytes()
    assert printed in (None, outcome.out) and outcome.err == f"Note: wrote {written}\n"


@pytest.mark.parametrize(
    ("call", "phrases"),
    [
        ("NB mushroom", ["(1508 out of 1586 correct)"]),
        ("LR phoneme 0.02", ["(72 out of 80 correct)"]),
        ("LR phoneme 0.02 --handout --trace", ["2734 0.244954 weight", "z = b · [x, 1] = 3.301"]),
        ("news news", ["Training error: 0.21626 Test error: 0.37602"]),
        (
            "news news 1,16,20 17,18,19",
            [
                "0.05779",
                "0.13138",
                "j firearms 4.6845 occupied 4.5487 israelis",
                "j athos -5.1816 atheism -4.7957 atheists",
            ],
        ),
    ],
)
def test_published_figures(lab, call, phrases):
    text = " ".join(lab(call).out.split())
    assert all(phrase in text for phrase in phrases)


def test_handout_labels_without_numba(data):
    call = "lab", "LR", "phoneme", "0.02", "--handout", "--input", data / "input"
    assert process("mllabs", *call, without=EXTRAS).out == PHONEME


@pytest.mark.parametrize("name", ["kmeans", "gmm"])
def test_clusters_equal_the_published_json(lab, data, name):
    def leaves(value, path=()):
        if isinstance(value, dict):
            return {
                p: v for key, part in value.items() for p, v in leaves(part, (*path, key)).items()
            }
        return {path: value}

    lab(name)
    found, expected = (
        leaves(load_json(f"{name}.json")),
        leaves(load_json(data / "expected" / f"{name}.json")),
    )
    assert found.keys() == expected.keys()
    for path, numbers in expected.items():
        np.testing.assert_allclose(found[path], numbers, rtol=0, atol=1e-9)


def test_mnist_learning_curve(lab):
    lab("knn ocr 1000 2000 4000 8000")
    assert load_json("output/knn/ocr_curve.json")["mean"] == pytest.approx(
        [0.113, 0.090, 0.070, 0.056], abs=0.004
    )


def test_every_form_of_the_sms_corpus_loads_whole(data):
    original = read_messages(data / "input" / "SMSSpamCollection.tsv")
    raw = (data / "input" / "SMSSpamCollection.tsv").read_bytes().decode().split("\n")[:-1]
    assert original.texts == [line.split("\t", 1)[1].strip() for line in raw]
    assert (len(original.texts), original.labels.sum()) == (5574, 747)
    assert read_messages(data / "sms-forms" / "tabs_with_header.csv").texts == original.texts
    for name, header in ("bom_no_header", 0), ("kaggle", 1), ("zero_one_labels", 1):
        path = data / "sms-forms" / f"{name}.csv"
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            rows = list(csv.reader(file))[header:]
        form = read_messages(path)
        assert form.texts == [",".join(filter(None, row[1:])).strip() for row in rows]
        assert (len(form.texts), form.labels.sum()) == (5572, 747)


def test_sms_f1_with_every_choice_inside_the_training_folds(data):
    messages = read_messages(data / "input" / "SMSSpamCollection.tsv")
    y, variants, scores = (
        messages.labels,
        text_selection.text_variants(bag_of_words(messages.texts)),
        [],
    )
    for training, test in StratifiedKFold(10, shuffle=True, random_state=0).split(y, y):
        inner = [(training[a], training[b]) for a, b in stratified_folds(y[training], 5, 0)]
        best = text_selection.best_setting(text_selection.fold_f1_scores(variants, y, inner))
        model, held = text_selection.trained_with(best, variants, y, (training, test))
        predicted = model.predictAll(held)
        scores.append(f1_score(y[test], predicted))
    print(f"mean F1 {np.mean(scores):.4f}")
    assert np.mean(scores) >= 0.975


def test_sms_f1_of_a_default_scikit_learn_pipeline(data):
    messages = read_messages(data / "input" / "SMSSpamCollection.tsv")
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    scores = cross_val_score(model, list(messages.texts), messages.labels, cv=folds, scoring="f1")
    assert round(scores.mean(), 3) == 0.950


@pytest.mark.parametrize(("name", "correct"), [("vote", 393), ("soybean", 640)])
def test_wekas_counts_on_the_training_file(mllabs, data, name, correct):
    path = data / "arff" / f"{name}.arff"
    assert mllabs("evaluate", "nb", path, "--test", path, "--json").json["correct"] == correct


@pytest.mark.parametrize(
    ("name", "weka"), [("vote", 90.1), ("soybean", 93.0), ("credit-g", 75.4), ("hypothyroid", 95.3)]
)
def test_ten_folds_are_near_wekas(mllabs, data, name, weka):
    assert (
        100 * mllabs("evaluate", "nb", data / "arff" / f"{name}.arff", "--json").json["accuracy"]
        >= weka - 2
    )


def test_every_model_runs_on_every_weka_file(mllabs, data):
    for path in sorted((data / "arff").glob("*.arff")):
        result = mllabs("compare", path, "--json").ok().json
        assert {entry["model"] for entry in result["models"]} == set(MODELS), path
    training, test = (data / "arff" / f"ReutersCorn-{part}.arff" for part in ("train", "test"))
    for model in MODELS:
        assert mllabs("evaluate", model, training, "--test", test, "--json").json["total"] == 604


def test_weka_files_survive_conversion(mllabs, data):
    def cells(path):
        return [
            np.take([*c.written.values, None], c.written.codes).tolist()
            for c in read_table(Path(path)).columns
        ]

    for path in sorted((data / "arff").glob("*.arff")):
        mllabs("convert", path, "t.csv").ok()
        mllabs("convert", "t.csv", "t.arff").ok()
        assert cells("t.arff") == cells(path), path


def test_the_real_class(mllabs, data):
    students = sorted((data / "submissions" / "class").iterdir())
    labs = ["--lab", "kmeans", "--lab", "gmm", "--lab", "spam enron", "--input", data / "input"]
    outcome = mllabs(
        "grade", data / "submissions" / "key", *students, *labs, "--json", "--csv", "g.csv"
    )
    failures = {
        (student["name"], file["name"]): file["causes"]
        for student in json.loads(outcome.out)["submissions"]
        for file in student["files"]
        if not file["passed"]
    }
    assert failures == {
        ("s2", "kmeans.json"): ["the running minimum starts from the first point's distance"],
        ("s5", "kmeans.json"): [
            "stopping after the first iteration",
            "the new centres alias the old list, so the loop stops at once",
        ],
        ("s5", "gmm.json"): ["no square root on the determinant in the density"],
        ("s5", "nb1.json"): [],
    }
    assert outcome.status == 1 and len(lines("g.csv")) == 8
    assert outcome.err.count("does not reproduce") == 1 and "key's nb1.json" in outcome.err


def test_rounding_may_break_an_enron_tie_either_way(mllabs, data):
    key = load_json(data / "expected" / "nb1.json")
    splits = [
        read_enron(data / "input" / "enron", split) for split in ("train", "val", "sampled_test")
    ]

    write("key.json", json.dumps(key))
    write("tie.json", json.dumps([*key[:2], key[2] + 100 / 6744]))
    write("off.json", json.dumps([*key[:2], key[2] + 30 / 6744]))
    for slip in "unseen kept", "ties to ham":
        write(f"{slip}.json", json.dumps(students.spam(splits, 158_963, [0], slip)))
    files = "tie.json", "off.json", "unseen kept.json", "ties to ham.json"
    outcome = mllabs(
        "grade", "key.json", *files, "--lab", "spam enron", "--input", data / "input", "--json"
    )
    verdicts = [each["files"][0] for each in outcome.json["submissions"]]
    assert [each["passed"] for each in verdicts] == [True, False, False, False]
    assert [each["causes"] for each in verdicts[2:]] == [
        ["unseen words not ignored"],
        ["ties to ham"],
    ]
