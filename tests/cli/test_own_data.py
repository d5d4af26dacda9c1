"""describe, evaluate, compare, cluster and convert."""

import csv
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import IRIS, ROOT, lines, write, written_files
from mllabs.cli.catalog import MODELS, default_model, settable_in
from mllabs.estimators.model_file import SavedModel, model_bytes
from mllabs.evaluation.metrics import area_under_roc, roc_curve
from mllabs.evaluation.splits import stratified_folds, stratified_split
from mllabs.evaluation.validation import tuned
from mllabs.parsers.formats import read_table
from mllabs.tables.examples import training_examples

CUSTOMERS = ROOT / "tests" / "fixtures" / "customers.csv"


def test_describe(mllabs):
    outcome = mllabs("describe", CUSTOMERS, "--json").ok()
    columns, frame = {c["name"]: c for c in outcome.json["columns"]}, pd.read_csv(CUSTOMERS)
    assert {name: (c["type"], c["role"]) for name, c in columns.items()} == {
        "id": ("numeric", "left out"),
        "joined": ("date", "left out"),
        "age": ("numeric", "feature"),
        "city": ("categorical", "feature"),
        "note": ("text", "feature"),
        "outcome": ("categorical", "label"),
    }
    assert [columns["age"][q] for q in ("25%", "50%", "std")] == pytest.approx(
        frame.age.describe()[["25%", "50%", "std"]].tolist()
    )
    assert columns["city"]["missing"] == frame.city.isna().sum() > 0
    assert outcome.json["classes"] == frame.outcome.value_counts().to_dict()
    assert (
        "left out the column 'id'" in outcome.err and "Zürich" in mllabs("describe", CUSTOMERS).out
    )


def test_evaluate_agrees_with_scikit_learn_on_the_same_folds(mllabs):
    frame = pd.read_csv(IRIS)
    X, y = frame.iloc[:, :4], pd.factorize(frame.species)[0]
    peer = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-10))
    probabilities = cross_val_predict(
        peer, X, y, cv=stratified_folds(y, 10, 3), method="predict_proba"
    )
    result, predicted = (
        mllabs("evaluate", "logistic", IRIS, "--seed", 3, "--json").json,
        probabilities.argmax(axis=1),
    )
    assert result["confusion"] == metrics.confusion_matrix(y, predicted).tolist()
    assert result["auc"] == pytest.approx(
        metrics.roc_auc_score(y, probabilities, multi_class="ovr")
    )
    found = [
        [c[m] for c in result["per_class"].values()]
        for m in ("precision", "recall", "f1", "support")
    ]
    np.testing.assert_allclose(
        found, metrics.precision_recall_fscore_support(y, predicted, average=None)
    )
    assert (result["total"], result["baseline"], result["accuracy"]) == (
        150,
        1 / 3,
        result["correct"] / 150,
    )


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4)), max_size=20))
def test_auc_with_ties(rows):
    positive, scores = np.array([(True, 2), (False, 1), *rows]).T
    area = area_under_roc(positive == 1, scores)
    assert area == pytest.approx(metrics.roc_auc_score(positive, scores))
    assert area == pytest.approx(metrics.auc(*roc_curve(positive == 1, scores)))


@given(st.lists(st.integers(0, 3), min_size=2, max_size=40), st.integers(2, 10))
def test_splits_cover_every_row_and_keep_the_shares(labels, folds):
    y = np.array(labels)
    splits = stratified_folds(y, folds, 0)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(len(y)))
    assert np.ptp([np.bincount(y[held], minlength=4) for _, held in splits], axis=0).max() <= 1
    for training, held in [*splits, stratified_split(y, 0.2, 0)]:
        assert len(training) and len(held) and sorted([*training, *held]) == list(range(len(y)))


@pytest.mark.parametrize("name", MODELS)
def test_held_out_rows_change_no_fitted_parameter(name):
    original = lines(CUSTOMERS)
    changed = [
        *original[:41],
        *(
            f"{900 + n},2030-01-01,{5000 + n},Lima,brand new words here {n},maybe"
            for n in range(20)
        ),
    ]
    saved = []
    for rows in original, changed:
        examples, _ = training_examples(read_table(write("t.csv", "\n".join(rows))))
        grid = {setting: [1, 3] for setting in settable_in(name)[:1]}
        model = tuned(default_model(name), grid, examples.take(np.arange(40)), seed=0)
        model.classes_ = np.array(examples.labels.values)[model.classes_]
        saved.append(model_bytes(SavedModel(model)))
    assert saved[0] == saved[1]


@pytest.mark.parametrize("name", MODELS)
def test_rare_classes_and_classes_only_in_the_test_file(mllabs, name):
    write("t.csv", "x,y\n1,a\n2,a\n1.5,a\n8,b\n9,b\n30,rare\n")
    write("test.csv", "Y,X\nA,1\nnew,5\n,7\n")
    assert mllabs("evaluate", name, "t.csv", "--json").ok().json["per_class"]["rare"]["recall"] == 0
    result = mllabs("evaluate", name, "t.csv", "--test", "test.csv", "--json").ok().json
    assert (result["classes"], result["total"], result["per_class"]["b"]["auc"]) == (
        ["a", "b", "rare", "new"],
        2,
        None,
    )


def test_a_search_picks_the_better_setting_in_each_fold(mllabs):
    result = mllabs("evaluate", "knn", IRIS, "--set", "k=140,3", "--folds", 4, "--json").json
    assert result["settings"] == [{"k": 3}] * 4
    assert (
        result["confusion"]
        == mllabs("evaluate", "knn", IRIS, "--set", "k=3", "--folds", 4, "--json").json["confusion"]
    )


def test_label_ignore_and_type(mllabs):
    write("t.csv", "kind,doors,junk\n" + "a,2,1\na,2,x\nb,4,2\nb,5more,3\n" + "a,2,1\nb,4,2\n" * 4)
    mllabs("evaluate", "nb", "t.csv", "--label", "kind", "--ignore", "junk").refused(
        1, "line 5", "5more"
    )
    options = "--label", "1", "--ignore", "JUNK", "--type", "doors=categorical", "--json"
    assert mllabs("evaluate", "nb", "t.csv", *options).json["correct"] == 11  # all but 5more


@pytest.mark.parametrize(
    "options",
    [
        "--folds 1",
        "--set k=0",
        "--set k=x",
        "--set depth=1",
        "--label nope",
        "--ignore 9",
        "--encoding nope",
        "--seed -1",
        "--test absent",
        "--type a=b",
        "--label 1 --ignore 1",
    ],
)
def test_wrong_options(mllabs, options):
    mllabs("evaluate", "knn", IRIS, *options.split()).refused(2)


def test_a_continuous_label_gets_a_message(mllabs):
    mllabs("evaluate", "nb", IRIS, "--label", "sepal_length").refused(1, "continuous")
    assert "continuous" in mllabs("describe", IRIS, "--label", "sepal_length").ok().err


def test_compare_uses_the_folds_of_evaluate(mllabs):
    write("t.csv", IRIS.read_text().replace("\n5.1,", "\n-5.1,", 1))
    result = mllabs("compare", "t.csv", "--json").ok().json
    accuracies = [
        mllabs("evaluate", m["model"], "t.csv", "--json").json["accuracy"] for m in result["models"]
    ]
    assert (
        [m["accuracy"] for m in result["models"]] == accuracies == sorted(accuracies, reverse=True)
    )
    assert list(result["unsuited"]) == ["multinomial"] and len(accuracies) == 5


@pytest.mark.parametrize("name", ["digits.mat", "mail.mat", "mail.tsv", "zoo_train.arff"])
def test_every_kind_of_file(mllabs, name):
    path = ROOT / "input" / name
    assert "class" in mllabs("describe", path).ok().out
    result = mllabs("compare", path, "--folds", 3, "--json").ok().json
    assert len(result["models"]) == 6 and result["models"][0]["accuracy"] > result["baseline"] + 0.2


def test_pictures_take_any_class_name(mllabs):
    write("t.csv", "x,$y^$\n" + "1,$\\bad{$\n2,$\\bad{$\n8,_漢\n9,_漢\n" * 2)
    mllabs("evaluate", "nb", "t.csv", "--plot").ok()
    mllabs("cluster", "gmm", "t.csv", "-k", 2, "--plot").ok()
    assert sum(content.startswith(b"\x89PNG") for content in written_files().values()) == 3


@pytest.mark.parametrize(("method", "agreement"), [("kmeans", 0.6), ("gmm", 0.9)])
def test_cluster(mllabs, method, agreement):
    result, frame = (
        mllabs("cluster", method, IRIS, "-k", 3, "--json", "-o", "c.labels").json,
        pd.read_csv(IRIS),
    )
    assert metrics.adjusted_rand_score(frame.species, lines("c.labels")) > agreement
    np.testing.assert_allclose(
        result["centers"], frame.iloc[:, :4].groupby(np.array(result["labels"])).mean()
    )
    assert "setosa" in mllabs("cluster", method, IRIS, "-k", 3).out
    mllabs("cluster", method, IRIS, "-k", 150).refused(1, "only 149")


ARFF = """@relation t
@attribute 'a b' numeric
@attribute c {x,'y,z',NA}
@attribute s string
@attribute class {1,0}
@data
12345678901234567890,'y,z','it\\'s \\"so\\"\\nvery long indeed, this text',0
?,NA,'=1+1 is what a spreadsheet would run',1
-0.10,?,?,0
"""


def test_convert_keeps_every_value_and_formulas_stay_text(mllabs):
    mllabs("convert", write("t.arff", ARFF), "t.csv").ok()
    with open("t.csv", newline="") as file:
        assert list(csv.reader(file)) == [
            ["a b", "c", "s", "class"],
            ["12345678901234567890", "y,z", 'it\'s "so"\nvery long indeed, this text', "0"],
            ["", "NA", "'=1+1 is what a spreadsheet would run", "1"],
            ["-0.10", "", "", "0"],
        ]
    mllabs("convert", "t.csv", "back.arff").ok()
    assert lines("back.arff")[-3:] == ARFF.splitlines()[-3:] and "@attribute class {0,1}" in lines(
        "back.arff"
    )
    mllabs("convert", "t.csv", "t.csv").refused(2, "overwritten")


def test_the_handouts_transformations(mllabs):
    write("t.csv", "n;c;y\n1,5;a;0\n2;b;1\n3;;0\n4;a;1\nNA;b;0\n")
    mllabs("convert", "t.csv", "hot.csv", "--one-hot").ok()
    assert lines("hot.csv") == ["n,c=a,c=b,y", "1.5,1,0,0", "2,0,1,1", "3,,,0", "4,1,0,1", ",0,1,0"]
    mllabs("convert", "t.csv", "bins.arff", "--bins", 2).ok()
    assert [row[0] for row in read_table(Path("bins.arff"))] == ["(-inf..2]"] * 2 + [
        "(2..inf]"
    ] * 2 + [None]


TOPICS = "film", "plot", "cast", "score", "end", "pace"
REVIEWS = "".join(f"{mood},{mood} {topic}\n" for mood in ("good", "bad") for topic in TOPICS)


@pytest.mark.parametrize(
    ("text", "rows", "roles"),
    [
        ("400,410,class\n0.1,0.2,a\n0.3,0.1,b\n0.2,0.2,a\n", 3, "numeric numeric label"),
        ("ann,,\nbob,4,b\ncy,6,a\ndi,2,a\n", 4, "categorical numeric label"),
        (",x,c\n0,1,a\n1,5,b\n0,3,a\n", 3, "numeric label"),
        ("label,text\n" + REVIEWS, 12, "label text"),
        (
            "ham,see you soon my friend\nspam,win cash, do\nham,at noon, ok, then\n"
            "spam,a free prize for you\nham,so, no\n",
            5,
            "label text",
        ),
    ],
)
def test_doubtful_layouts(mllabs, text, rows, roles):
    found = mllabs("describe", write("t.csv", text), "--json").ok().json
    assert found["rows"] == rows
    assert [
        c["role"] if c["role"] == "label" else c["type"] for c in found["columns"]
    ] == roles.split()


@pytest.mark.parametrize("cells", [["-", "-", "5.5", "-", "2.5"], [f"{n}.5 kg" for n in range(30)]])
def test_placeholders_and_units_do_not_retype_a_column(mllabs, cells):
    write("t.csv", "x,y,c\n" + "".join(f"1,{cell},{n % 2}\n" for n, cell in enumerate(cells)))
    mllabs("evaluate", "nb", "t.csv").refused(1, "line 2", "'y' is not a number")


def test_convert_neither_bins_an_identifier_nor_splits_a_class(mllabs):
    write("t.csv", "id,x,c\n1,5,Yes\n2,6,yes\n3,7,yes\n4,8,no\n")
    mllabs("convert", "t.csv", "t.arff", "--bins", 2).ok()
    assert {"@attribute id numeric", "@attribute c {no,yes}"} <= set(lines("t.arff"))
