"""The ten labs on the bundled samples, through their commands."""

import ast
import os
import re
from pathlib import Path

import arff
import numpy as np
import pytest
from PIL import Image
from scipy.io import loadmat, savemat
from sklearn import metrics, naive_bayes
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import CategoricalNB, GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from helpers import (
    EXTRAS,
    ROOT,
    TENNIS,
    ZOO,
    lines,
    load_json,
    process,
    read_enron,
    write,
    written_files,
)
from mllabs.features.normalizing import normalizer
from mllabs.features.tokens import tokenize
from mllabs.labs import stand_ins
from mllabs.labs.driver import LABS

pytestmark = pytest.mark.usefixtures("samples")
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")

LR_USAGE = """\
Error, incorrect number of arguments
Usage: python3 run_LR.py dataset alpha
  dataset - base name of input files in the input/ folder
  alpha - learning rate during gradient descent
"""


@pytest.mark.parametrize(("name", "text"), [("tennis", TENNIS), ("zoo", ZOO)])
def test_naive_bayes_prints_the_handouts_sample(name, text):
    assert process("run_NB.py", name) == (0, text, f"Note: wrote outputNB/{name}.labels\n")


def test_usage_is_the_handouts():
    assert process("run_LR.py") == (2, "", LR_USAGE)


def scikit_learns_labels(lab, name):
    """From liac-arff's or numpy's reading of the files."""
    if name == "phoneme":
        training, test = (
            np.loadtxt(f"input/{name}_{part}.csv", delimiter=",", skiprows=1)
            for part in ("train", "test")
        )
        sizes = []
    else:
        files = [
            arff.loads(Path(f"input/{name}_{part}.arff").read_text(), True)
            for part in ("train", "test")
        ]
        training, test = (np.array(file["data"]) for file in files)
        sizes = [len(values) for _, values in files[0]["attributes"][:-1]]
    y = training[:, -1].clip(min=0).astype(int)
    prior = (np.bincount(y) + 1) / (len(y) + y.max() + 1)
    if lab == "NB":
        model = (
            CategoricalNB(class_prior=prior, min_categories=sizes)
            if sizes
            else GaussianNB(priors=prior, var_smoothing=0)
        )
    else:
        encoder = OneHotEncoder(handle_unknown="ignore") if sizes else StandardScaler()
        model = make_pipeline(encoder, LogisticRegression(alpha=1e-4, max_iter=10_000))
    return model.fit(training[:, :-1], y).predict(test[:, :-1]).astype(str)


@pytest.mark.parametrize("name", ["tennis", "zoo", "phoneme"])
@pytest.mark.parametrize(("call", "agreement"), [("NB", 1), ("LR 0.02", 0.95)])
def test_committed_labels_are_the_labs_and_scikit_learns(mllabs, name, call, agreement):
    lab, *rate = call.split()
    mllabs("lab", lab, name, *rate).ok()
    path = f"output{lab}/{name}.labels"
    assert lines(path) == lines(ROOT / path)
    # Where the training rows can be told apart, logistic regression has no single minimum.
    assert np.mean(scikit_learns_labels(lab, name) == lines(path)) >= agreement


@pytest.mark.parametrize("call", ["run_NB.py tennis", "mllabs lab NB zoo"])
def test_a_small_lab_loads_nothing_heavy(call):
    outcome = process(*call.split(), PYTHONPROFILEIMPORTTIME="1").ok()
    loaded = {line.rpartition("|")[2].strip() for line in outcome.err.splitlines()}
    assert "Accuracy" in outcome.out and "numpy" in loaded
    assert not loaded & {"scipy", "sklearn", "matplotlib", "pyarrow", "numba"}


@posix
@pytest.mark.parametrize(
    "call", ["run_NB.py zoo", "run_LR.py phoneme 0.02", "nb1.sh", "nb2.sh", "run_knn.py digits"]
)
def test_core_labs_need_only_three_packages(call):
    full = process(*call.split()).ok(), written_files()
    for name in full[1]:
        os.remove(name)
    assert (
        process(*call.split(), without=EXTRAS, PYTHONPATH=".hidden").ok(),
        written_files(),
    ) == full


def test_a_missing_package_gets_one_line():
    process("run_descent.py", without=["autograd"]).refused(1, "pip install autograd")
    process("run_NB.py", "zoo", without=["arff"]).refused(1, "pip install liac-arff")
    assert (
        "pip install matplotlib"
        in process("run_knn.py", "digits", "50", without=["matplotlib"]).ok().err
    )
    assert Path("output/knn/digits_curve.json").exists()


def test_root_scripts_are_thin():
    for name in LABS:
        source = (ROOT / f"run_{name}.py").read_text()
        assert len(source.splitlines()) < 10
        assert "argparse" not in ast.dump(ast.parse(source))


@pytest.mark.parametrize(
    "call",
    [
        *("NB", "NB zoo extra", "NB absent", "NB ../zoo", "NB /tmp/zoo", "NB ..", "NB a\\b"),
        *(f"LR phoneme {alpha}" for alpha in ("0", "-1", "nan", "inf", "1e999", "fast", "1_0", "")),
        *("spam", "spam absent", "spam mail 0", "spam mail 1e-4 x", "spam ../mail"),
        *("knn", "knn absent", "knn digits 0", "knn digits 1.5", "knn digits 99999"),
        *("news", "news mail 1", "news mail 1,2 2,3", "news mail 1 9", "news mail a b"),
        *("kmeans absent", "kmeans ../blob", "gmm blob circle", "gmm absent"),
        *("sms", "sms absent", "softmax", "softmax absent", "descent now", "nolab"),
    ],
)
def test_wrong_arguments_write_nothing(mllabs, call):
    mllabs("lab", *call.split()).refused(2)
    assert not written_files()


@pytest.mark.parametrize(
    ("call", "file"),
    [
        ("NB zoo", "zoo_test.arff"),
        ("LR phoneme 1", "phoneme_train.csv"),
        ("spam mail", "mail/val_features.txt"),
        ("knn digits", "digits.mat"),
        ("news mail", "mail.mat"),
        ("news mail 1 4", "mail.vocab"),
        ("kmeans", "hw4_circle.json"),
        ("gmm", "hw4_blob.json"),
        ("sms mail", "mail.tsv"),
        ("softmax iris", "iris.csv"),
    ],
)
@pytest.mark.parametrize("content", [b"", b"\x89PNG\0\xff", b"[[1, 2], [3]]\n"])
def test_a_bad_file_is_named(mllabs, call, file, content):
    write(f"input/{file}", content)
    mllabs("lab", *call.split()).refused(1, Path(file).name)
    assert not written_files()


def test_a_stand_in_says_so_until_it_is_replaced(mllabs):
    assert {
        n: stand_ins.checksum(Path("input", n)) for n in stand_ins.CHECKSUMS
    } == stand_ins.CHECKSUMS
    assert mllabs("lab", "gmm").err.count("stand-in") == 1
    write("input/hw4_blob.json", str(load_json("input/hw4_blob.json")[1:]))
    assert mllabs("lab", "gmm").ok().err == "Note: wrote gmm.json\n"


@posix
def test_shell_scripts_prefer_the_course_folder():
    assert "bundled sample" in process("nb1.sh").ok().err
    os.rename("input/mail", "input/enron")
    assert process("nb2.sh").ok().err == "Note: wrote nb2.json\n"
    process("nb1.sh", "a", "b").refused(2)
    process("kmeans.sh").ok()
    process("gmm.sh").ok()
    assert set(written_files()) == {"nb1.json", "nb2.json", "kmeans.json", "gmm.json"}


def test_spam_agrees_with_scikit_learn(mllabs):
    mllabs("lab", "spam", "mail", "1e-4", "1").ok()
    splits = []
    for split in "train", "val", "sampled_test":
        documents, labels = read_enron("input/mail", split)
        X = np.zeros((len(labels), len(lines("input/mail/ind_to_vocab.txt"))))
        for row, document in zip(X, documents, strict=True):
            row[[word for word, _ in document]] = [count for _, count in document]
        splits.append((X, labels))
    models = [naive_bayes.MultinomialNB(alpha=alpha).fit(*splits[0]) for alpha in (1e-4, 1)]
    assert load_json("nb2.json") == pytest.approx(
        [100 * m.score(*s) for m in models for s in splits]
    )


@pytest.mark.parametrize(
    ("lab", "name", "peer"),
    [("knn", "digits", KNeighborsClassifier(1)), ("news", "mail", naive_bayes.BernoulliNB())],
)
def test_matlab_labs_agree_with_scikit_learn(mllabs, lab, name, peer):
    mllabs("lab", lab, name).ok()
    file = loadmat(f"input/{name}.mat", spmatrix=False)
    expected = peer.fit(file["data"], file["labels"].ravel()).predict(file["testdata"])
    assert lines(f"output/{lab}/{name}.labels") == list(map(str, expected))


def test_affine_weights_give_the_predictions(mllabs):
    mllabs("lab", "news", "mail", "1,2,3", "4,5").ok()
    weights = load_json("output/news/mail_binary_weights.json")
    scores = (
        loadmat("input/mail.mat", spmatrix=False)["testdata"] @ np.array(weights["alpha"])
        + weights["alpha_0"]
    )
    assert lines("output/news/mail_binary.labels") == [str(int(score > 0)) for score in scores]


def test_learning_curve_falls_and_follows_the_seed(mllabs):
    curves = []
    for seed in 0, 0, 1:
        mllabs("lab", "knn", "digits", 50, 800, "--seed", seed).ok()
        curves.append(load_json("output/knn/digits_curve.json"))
    assert curves[0] == curves[1] != curves[2]
    assert np.shape(curves[0]["errors"]) == (2, 10)
    assert curves[0]["mean"][0] > 2 * curves[0]["mean"][1]


def test_sms_agrees_with_scikit_learn_on_the_same_rows(mllabs):
    mllabs("lab", "sms", "mail").ok()
    record = load_json("output/sms/mail.json")
    y, texts = np.array([line.split("\t") for line in lines("input/mail.tsv")[1:]]).T
    training, test = record["training_rows"], record["test_rows"]
    assert len(record["settings"]) == 128 and len(test) == round(len(y) / 5)
    assert record["best"].items() <= max(record["settings"], key=lambda s: s["f1"]).items()
    for result in record["test"]:
        respell = normalizer(result["normalization"], result["keep_stop_words"])
        counter = CountVectorizer(
            analyzer=lambda text, f=respell: filter(None, map(f, tokenize(text)))
        )
        kind = getattr(naive_bayes, result["model"].title() + "NB")
        peer = kind(alpha=result["alpha"]).fit(counter.fit_transform(texts[training]), y[training])
        held = counter.transform(texts[test])
        assert result["f1"] == pytest.approx(
            metrics.f1_score(y[test], peer.predict(held), pos_label="spam")
        )
        assert result["auc"] == pytest.approx(
            metrics.roc_auc_score(y[test], peer.predict_proba(held)[:, 1]), abs=1e-3
        )
        assert (
            result["confusion"]
            == metrics.confusion_matrix(
                y[test], peer.predict(held), labels=["spam", "ham"]
            ).tolist()
        )


def test_softmax_runs_both_grids_and_finds_the_redundant_pair(mllabs):
    text = mllabs("lab", "softmax", "iris").ok().out
    record = load_json("output/softmax/iris.json")
    assert [len(record[kind]["settings"]) for kind in ("batch", "stochastic")] == [120, 120]
    assert (
        min(record[kind]["accuracy"] for kind in ("batch", "stochastic", "early_stopping")) >= 0.9
    )
    assert "petal_length  petal_width" in text and "5.8433  0.8281" in text


def test_descent_shows_three_behaviours(mllabs):
    report = mllabs("lab", "descent").ok().out
    looped, vectorized, ratio = map(float, re.findall(r"([\d.]+) (?:ms|times)", report))
    assert "steps agree" in report and ratio == pytest.approx(looped / vectorized, rel=0.1, abs=1)
    record = load_json("output/descent/descent.json")
    assert record["derivative"]["manual"] == pytest.approx(
        record["derivative"]["autograd"], rel=1e-12
    )
    assert [run["converged"] for run in record["descent"]] == [False, True, False]
    with Image.open("output/descent/descent.gif") as animation:
        assert animation.n_frames > 20


@pytest.mark.parametrize(
    ("call", "pictures", "traced"),
    [
        (
            "NB tennis",
            1,
            "Outlook      Sunny     0          3     (3+1)/(5+3)  -0.693147",
        ),  # log 4/8
        ("LR phoneme 0.02", 2, "158.037557"),  # 228 log 2
        ("LR zoo 0.5", 2, "hair=0"),
        ("spam mail", 1, "p(word|class)"),
        ("knn digits 100", 3, "nearest i"),
        ("news mail", 1, "log prior"),
        ("kmeans", 1, "first centre"),
        ("gmm", 1, "first means"),
    ],
)
def test_trace_and_plot_add_to_the_same_results(mllabs, call, pictures, traced):
    plain, files = mllabs("lab", *call.split()).ok().out, written_files()
    full = mllabs("lab", *call.split(), "--trace", "--plot").ok().out
    assert full.endswith(plain) and traced in full and traced not in plain
    assert len(full.splitlines()) - len(plain.splitlines()) < 60
    assert files.items() <= written_files().items()
    assert sum(content.startswith(b"\x89PNG") for content in written_files().values()) == pictures


def test_train_and_test_match_by_name(mllabs):
    header = "@relation r\n@attribute {}\n@attribute {}\n@attribute {}\n@data\n"
    write(
        "input/t_train.arff",
        header.format("a {x,y}", "b {p,q}", "c {no,yes}") + "x,p,no\ny,p,yes\n",
    )
    write(
        "input/t_test.arff",
        header.format("c {maybe,yes,no}", "b {q,p}", "a {z,y,x}")
        + "yes,p,y\nno,q,x\nmaybe,p,z\n?,p,y\n",
    )
    outcome = mllabs("lab", "NB", "t").ok()
    assert lines("outputNB/t.labels") == ["yes", "no", "no", "yes"]
    assert (
        "(2 out of 3 correct)" in outcome.out
        and "'maybe' is not in the training rows" in outcome.err
    )


def test_named_classes_and_wide_counts_stay_aligned(mllabs):
    rows = "x,kind\n" + "1,a\n2,a\n" * 600 + "8,漢字\n9,漢字\n"
    write("input/t_train.CSV", rows)
    write("input/t_test.csv", rows)
    assert mllabs("lab", "NB", "t").ok().out.splitlines()[3:] == [
        "          a 漢字",
        "      ----------",
        "    a| 1200    0",
        " 漢字|    0    2",
    ]


def test_init_overwrites_nothing(mllabs):
    write("work/run_NB.py", "mine")
    mllabs("init", "work").ok()
    assert Path("work/run_NB.py").read_text() == "mine"
    assert sorted(os.listdir("work/input")) == sorted(os.listdir("input"))
    assert os.access("work/nb1.sh", os.X_OK)
    scripts = {path.name: path.read_text() for path in Path("work").glob("run_*.py")}
    assert scripts == {p.name: p.read_text() for p in ROOT.glob("run_*.py")} | {"run_NB.py": "mine"}
    assert mllabs("lab", "NB", "tennis", "--input", "work/input").out == TENNIS


@pytest.mark.parametrize(
    ("call", "file", "written", "blank"),
    [
        ("LR phoneme 0.02", "phoneme_test.csv", "outputLR/phoneme.labels", ""),
        ("LR phoneme 0.02", "phoneme_test.csv", "outputLR/phoneme.labels", ","),
        ("NB zoo", "zoo_test.arff", "outputNB/zoo.labels", ",?"),
    ],
)
def test_a_test_file_without_labels(mllabs, samples, call, file, written, blank):
    rows = [
        row if row[:1] in ("@", "") else row.rpartition(",")[0] + blank
        for row in lines(samples / file)
    ]
    write(samples / file, "\n".join(rows))
    assert "no accuracy" in mllabs("lab", *call.split()).ok().out
    assert lines(written) == lines(ROOT / written)


@pytest.mark.parametrize("call", ["knn digits", "news mail"])
def test_a_matrix_without_test_labels(mllabs, samples, call):
    lab, name = call.split()
    mllabs("lab", lab, name).ok()
    labelled, file = (
        lines(f"output/{lab}/{name}.labels"),
        loadmat(f"input/{name}.mat", spmatrix=False),
    )
    savemat(f"input/{name}.mat", {key: file[key] for key in ("data", "labels", "testdata")})
    assert "no accuracy" in mllabs("lab", lab, name).ok().out
    assert lines(f"output/{lab}/{name}.labels") == labelled
    if lab == "knn":
        mllabs("lab", lab, name, 10).refused(2, "needs test labels")
    else:
        assert f"Predicted {len(labelled)}" in mllabs("lab", lab, name, "1,2", "4").ok().out


@pytest.mark.parametrize(
    "call",
    [
        "kmeans --seed 0",
        "gmm --seed 1",
        "descent --input input",
        "NB zoo --handout",
        "NB zoo --seed 1",
        "knn digits --seed 1",
        "LR phoneme 0.02 --handout --seed 1",
    ],
)
def test_an_option_that_would_change_nothing_is_refused(mllabs, samples, call):
    mllabs("lab", *call.split()).refused(2, "would change nothing")
    mllabs("grade", ROOT / "outputNB", ".", "--lab", call).refused(2, "would change nothing")
