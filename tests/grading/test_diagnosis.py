"""Mistakes that the separate code in students.py makes are diagnosed from its files."""

import json
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from scipy.io import loadmat, savemat

import students
from helpers import load_json, read_enron, write
from mllabs.grading.candidates import LabelCandidate

pytestmark = pytest.mark.usefixtures("samples")


@pytest.fixture
def diagnose(mllabs):
    """`slips` maps each of the student's switches to words of the cause that it should get."""

    def check(call, file, student, slips, allowed=()):
        def hand_in(folder, slip):
            answer = student(slip)
            text = json.dumps(answer) if file.endswith("json") else "\n".join(map(str, answer))
            return write(f"{folder}/{file}", text).parent

        folders = [hand_in(f"class/{number}", slip) for number, slip in enumerate(slips)]
        outcome = mllabs("grade", hand_in("key", None), *folders, "--lab", call, "--json")
        assert "notes" not in outcome.json  # the student's right answer is the lab's too
        found = [submission["files"][0]["causes"] for submission in outcome.json["submissions"]]
        missed = {
            slip: causes
            for (slip, words), causes in zip(slips.items(), found, strict=True)
            if not any(words in c for c in causes)
        }
        assert not missed
        assert np.median(list(map(len, found))) <= 2  # causes are not handed out freely
        for slip in allowed:
            assert student(slip) != student(None)
            mllabs("grade", "key", hand_in("free", slip), "--lab", call).ok()

    return check


SHARED = "predicting the training rows", "true test labels", "class positions"


def test_naive_bayes(diagnose):
    rng, values = np.random.default_rng(0), [2, 3, 5, 7, 9]

    def row(label, numbered, blank=0.2):
        codes = [None if rng.random() < blank else int(rng.integers(size)) for size in values]
        return [*codes, round(rng.normal(0, 1 + label), 3) if numbered else None, label]

    training = [row(label, True) for label in [0] * 12 + [1] * 12 + [2] * 7 + [3] * 4]
    test = [*(row(n % 4, n % 2) for n in range(400)), row(0, False, blank=1)]
    header = "".join(
        f"@attribute a{j} {{{','.join(map(str, range(size)))}}}\n" for j, size in enumerate(values)
    )
    for part, rows in ("train", training), ("test", test):
        body = "\n".join(",".join("?" if cell is None else str(cell) for cell in r) for r in rows)
        write(
            f"input/t_{part}.arff",
            f"{header}@attribute x real\n@attribute y {{0,1,2,3}}\n@data\n{body}",
        )
    slips = {
        "no smoothing": "no Laplace smoothing",
        "zeros skipped": "zero counts skipped",
        "+0": "N_k alone",
        "+1": "N_k + 1",
        "+2": "N_k + 2",
        "+classes": "number of classes",
        "+features": "number of features",
        "+rows": "number of rows",
        "all rows": "all training rows",
        "missing counted": "missing cells",
        "no prior": "prior left out",
        "plain prior": "prior not smoothed",
        "added": "probabilities added",
        "deviation": "standard deviation",
        "lowest": "lowest score",
        "training rows": SHARED[0],
        "true labels": SHARED[1],
    }
    diagnose(
        "NB t",
        "t.labels",
        lambda slip: students.naive_bayes(training, test, values, 4, slip),
        slips,
        allowed=["last tie"],
    )


@pytest.fixture
def plane():
    """Few training rows, so that students are quick, and many test rows to tell them apart."""
    rng = np.random.default_rng(5)
    X, test = rng.normal(1, 1, (10, 2)).round(3), rng.normal(1, 2, (20_000, 2)).round(3)
    y = (X @ [1, -0.5] > 0.6).astype(int)
    for part, rows, labels in ("train", X, y), ("test", test, np.arange(20_000) % 2):
        text = "".join(f"{a},{b},{k}\n" for (a, b), k in zip(rows, labels, strict=True))
        write(f"input/t_{part}.csv", text)
    return X, y, test


def test_logistic(diagnose, plane):
    slips = {
        "no bias": "no bias term",
        "mean cost": "mean for summed cost",
        "small step": "step divided",
        1: "one epoch",
        100: "after 100 epochs",
        1000: "after 1000 epochs",
        "batch": "batch descent",
        "threshold": "with 0.5",
        "sign": "classes swapped",
        "minus one": "left at -1 and 1",
    }
    rising = {"no abs": "no absolute value"}  # the cost only rises at a large rate
    for rate, tried in (0.1, slips), (3, rising):
        student = partial(students.logistic, *plane, rate)
        diagnose(f"LR t {rate} --handout", "t.labels", student, tried)


def test_the_handouts_recipe_against_a_default_key(mllabs, plane):
    mllabs("lab", "LR", "t", "0.3", "--handout").ok()
    Path("outputLR").rename("student")
    mllabs("lab", "LR", "t", "0.3").ok()
    assert (
        "the other recipe: in file order"
        in mllabs("grade", "outputLR", "student", "--lab", "LR t 0.3").out
    )


UNSMOOTHED = {
    "fractions": "fractions for percent",
    "errors": "error rates",
    "ties to ham": "ties to ham",
    "no prior": "prior left out",
    "unseen kept": "unseen words not ignored",
    "zeros skipped": "log 0 taken as 0",
    "presence": "presence for counts",
    "presence in training": "in training",
    "presence in prediction": "in prediction",
    "documents": "number of documents",
}
SMOOTHED = {
    "unseen dropped": "unseen words ignored, though",
    "alpha unused": "alpha is not used",
    "add one": "add-one",
    "alpha not added": "not added",
    "alpha once": "added once",
}


@pytest.mark.parametrize(
    ("alphas", "file", "slips"), [([], "nb1.json", UNSMOOTHED), ([0.3, 20], "nb2.json", SMOOTHED)]
)
def test_spam(diagnose, alphas, file, slips):
    rng, splits = np.random.default_rng(0), []
    for split, size in ("train", 30), ("val", 300), ("sampled_test", 300):
        labels = rng.random(size) < 0.35
        documents = [
            {int(rng.geometric(0.06) + label) % 60: rng.integers(1, 4) for _ in range(3)}
            for label in labels
        ]
        write(
            f"input/t/{split}_labels.txt",
            "".join(f"{n} {label:d}\n" for n, label in enumerate(labels)),
        )
        write(
            f"input/t/{split}_features.txt",
            "".join(
                f"{n}\n" + "".join(f"{w} {c}\n" for w, c in d.items()) + "#\n"
                for n, d in enumerate(documents)
            ),
        )
        splits.append(read_enron("input/t", split))
    write("input/t/ind_to_vocab.txt", "".join(f"{n} w{n}\n" for n in range(60)))
    call = " ".join(["spam t", *map(str, alphas)])
    diagnose(call, file, lambda slip: students.spam(splits, 60, alphas or [0], slip), slips)


def test_neighbors(diagnose):
    rng = np.random.default_rng(0)
    X, y = 50 * rng.integers(6, size=(400, 5)).astype(np.uint8), rng.integers(4, size=400)
    savemat(
        "input/t.mat",
        {"data": X[:200], "labels": y[:200], "testdata": X[200:], "testlabels": y[200:]},
    )
    slips = {
        "wrapped": "uint8 overflow in distances: in the differences",
        "wrapped squares": "their squares",
        "wrapped products": "norms and products",
        "no norms": "norms left out",
        "no factor": "factor 2",
        "manhattan": "Manhattan",
        "farthest": "farthest",
        "index": "index written",
    }
    diagnose(
        "knn t",
        "t.labels",
        lambda slip: students.neighbor(X[:200], y[:200], X[200:], slip),
        slips,
        allowed=["last tie"],
    )


def test_news(diagnose):
    file = loadmat("input/mail.mat", spmatrix=False)
    X, test = (file[name].toarray()[:, 100:400] for name in ("data", "testdata"))
    savemat(
        "input/t.mat",
        {"data": X, "labels": file["labels"], "testdata": test, "testlabels": file["testlabels"]},
    )
    slips = {
        "no smoothing": "no Laplace",
        "+1": "N_k + 1",
        "+classes": "number of classes",
        "+words": "number of words",
        "no prior": "prior left out",
        "present only": "absent words",
        "multinomial": "multinomial",
        "positions": "positions",
    }
    diagnose(
        "news t",
        "t.labels",
        lambda slip: students.bernoulli(X, file["labels"].ravel(), test, slip),
        slips,
    )


def test_kmeans(diagnose):
    datasets = {name: load_json(f"input/hw4_{name}.json") for name in ("blob", "circle")}
    slips = {
        "first sample": "first sample",
        "third sample": "third sample",
        "first points": "first K points",
        "seeded once": "seeded once",
        "numpy": "NumPy",
        "any centre": "any centre",
        "manhattan": "Manhattan",
        1: "first iteration",
        **{n: f"after {n} iterations" for n in (2, 3, 5, 10)},
    }
    diagnose("kmeans", "kmeans.json", lambda slip: students.kmeans(datasets, slip), slips)


def test_mixture(diagnose):
    X = np.random.default_rng(0).uniform(-1, 1, (400, 2))
    write("input/hw4_blob.json", str(X.tolist()))
    slips = {
        "fixed weights": "weights never",
        "fixed covariances": "covariances never",
        "no root": "square root",
        "old means": "old means",
        "diagonal": "diagonal",
        "means first": "all means",
        **{n: f"{n} EM" for n in (1, 10, 50, 99, 101)},
    }
    diagnose("gmm", "gmm.json", lambda slip: students.mixture(X, slip), slips)


def test_a_costly_variant_is_ruled_out_on_the_first_rows():
    asked = []
    mistake = LabelCandidate(
        "m",
        1000,
        lambda rows: asked.append(rows) or [["1"]] * (rows.stop - rows.start),
        costly=True,
    )
    assert not mistake.reproduces(["0"] * 1000, 0) and asked == [slice(0, 8)]
    assert not mistake.reproduces(["1"] * 999 + ["0"], 0)
    assert mistake.reproduces(["1"] * 1000, 0)
    assert sum(rows.stop - rows.start for rows in asked) == 1000


def verdicts(mllabs, *call):
    return mllabs("grade", *call, "--json").json["submissions"][0]["files"]


def test_an_equally_near_neighbour_is_right_where_the_lab_is_known(mllabs):
    rows = {"data": [[0], [2], [9]], "labels": [1, 2, 3], "testdata": [[1], [8], [0]]}
    savemat("input/t.mat", rows | {"testlabels": [1, 3, 1]})
    key, tied, wrong = (write(f"{n}.labels", "\n".join(n)) for n in ("131", "231", "232"))
    assert verdicts(mllabs, key, tied, "--lab", "knn t")[0]["passed"]
    assert not verdicts(mllabs, key, tied)[0]["passed"]
    assert not verdicts(mllabs, key, wrong, "--lab", "knn t")[0]["passed"]
    # A key that is not the lab's answer gets none of the lab's freedom.
    assert not verdicts(mllabs, wrong, tied, "--lab", "knn t")[0]["passed"]


def test_the_binary_tasks_classes_may_have_other_numbers(mllabs):
    mllabs("lab", "news", "mail", "1,2,3", "4,5").ok()
    key = Path("output/news/mail_binary.labels")
    for numbers, passes in ("12", True), ("10", False):
        mine = write("mine.labels", key.read_text().translate(str.maketrans("01", numbers)))
        assert verdicts(mllabs, key, mine, "--lab", "news mail 1,2,3 4,5")[0]["passed"] == passes


def test_causes_are_narrowed_by_a_students_other_file(mllabs):
    rng, values = np.random.default_rng(0), [2, 3, 5, 7]
    header = "".join(
        f"@attribute a{j} {{{','.join(map(str, range(n)))}}}\n" for j, n in enumerate([*values, 3])
    )
    training = [[*map(int, rng.integers(values)), k] for k in [0] * 9 + [1] * 4 + [2] * 2]
    test = [[*map(int, rng.integers(values)), 0] for _ in range(300)]
    padded = [[[*row[:-1], None, row[-1]] for row in rows] for rows in (training, test)]
    slips = None, "+1", "+0"
    right, wrong, rival = (np.array(students.naive_bayes(*padded, values, 3, s)) for s in slips)
    few = np.flatnonzero(wrong == rival)
    for name, rows in ("few", few), ("all", range(300)):
        for part, table in ("train", training), ("test", [test[row] for row in rows]):
            body = "\n".join(",".join(map(str, row)) for row in table)
            write(f"input/{name}_{part}.arff", f"{header}@data\n{body}")
        for folder, labels in ("key", right), ("mine", wrong):
            write(f"{folder}/{name}.labels", "\n".join(map(str, labels[list(rows)])))
    alone = verdicts(mllabs, "key", "mine", "--lab", "NB few")[1]["causes"]
    together = verdicts(mllabs, "key", "mine", "--lab", "NB few", "--lab", "NB all")[1]["causes"]
    assert len(alone) > 1 and len(together) == 1 and "N_k + 1," in together[0]


def test_no_cause_is_claimed_for_a_constant(mllabs):
    write("input/t_train.csv", "1,0\n2,0\n3,0\n4,1\n")
    write("input/t_test.csv", "1,0\n4,1\n")
    key = write("key.labels", "0\n1\n")
    for label in "01":
        (verdict,) = verdicts(
            mllabs, key, write("mine.labels", f"{label}\n" * 2), "--lab", "LR t 0.1"
        )
        assert verdict["causes"] == [] and "mllabs check LR" in verdict["message"]
