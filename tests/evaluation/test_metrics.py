"""The measures, what they steer, and the tables of predictions."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from helpers import IRIS, ROOT, blobs, lines, write, written_files
from mllabs.evaluation.metrics import ranking_scores


def saved(X, y, name="t.csv"):
    pd.DataFrame(X).add_prefix("x").assign(y=y).to_csv(name, index=False)
    return name


def rare(seed, rows=2000):
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.05
    return rng.normal(size=(rows, 2)) + 0.7 * y[:, None], np.where(y, "ill", "well")


@given(st.lists(st.tuples(st.booleans(), st.integers(0, 4)), max_size=20))
def test_average_precision_with_ties(rows):
    positive, scores = np.array([(True, 2), (False, 1), *rows]).T
    expected = metrics.average_precision_score(positive, scores)
    assert ranking_scores(positive == 1, scores)[1] == pytest.approx(expected)


def test_the_measures_of_the_written_predictions(mllabs):
    X, y = blobs(200, spread=0.6)
    result = (
        mllabs(
            "evaluate",
            "logistic",
            saved(X[y + X[:, 0] < 2], y[y + X[:, 0] < 2]),
            "--json",
            "-o",
            "p.csv",
        )
        .ok()
        .json
    )
    frame = pd.read_csv("p.csv")
    assert list(frame) == ["row", "fold", "actual", "predicted", "p_0", "p_1", "p_2"]
    assert frame.actual.tolist() == pd.read_csv("t.csv").y.tolist() and frame.fold.nunique() == 10
    P = frame.iloc[:, 4:].div(frame.iloc[:, 4:].sum(axis=1), axis=0)
    expected = {
        "log_loss": metrics.log_loss(frame.actual, P),
        "balanced_accuracy": metrics.balanced_accuracy_score(frame.actual, frame.predicted),
        "average_precision": metrics.average_precision_score(frame.actual, P),
    }
    assert {name: result[name] for name in expected} == pytest.approx(expected, abs=1e-5)


def test_balanced_finds_a_rare_class(mllabs):
    (X, y), (X_test, y_test) = rare(0), rare(1)
    call = "evaluate", "logistic", saved(X, y), "--test", saved(X_test, y_test, "test.csv")
    assert "almost never finds 'ill'" in mllabs(*call).out and mllabs(*call, "--json").json[
        "rarely_found"
    ] == ["ill"]
    assert "almost never finds 'ill'" in mllabs("compare", "t.csv", "--test", "test.csv").out
    peer = make_pipeline(StandardScaler(), LogisticRegression(class_weight="balanced", tol=1e-9))
    expected = metrics.recall_score(y_test, peer.fit(X, y).predict(X_test), pos_label="ill")
    result = mllabs(*call, "--balanced", "--json").json
    assert (
        result["per_class"]["ill"]["recall"] == pytest.approx(expected, abs=0.02) and expected > 0.6
    )
    mllabs("train", "logistic", "t.csv", "--balanced", "-o", "m").ok()
    assert mllabs("predict", "m", "test.csv").out.split().count("ill") == sum(
        row[0] for row in result["confusion"]
    )


def test_the_metric_ranks_and_steers(mllabs):
    saved(*rare(0, 600))
    for metric, sign in ("log_loss", 1), ("average_precision", -1), ("balanced_accuracy", -1):
        models = mllabs("compare", "t.csv", "--folds", 2, "--metric", metric, "--json").json[
            "models"
        ]
        values = [sign * model[metric] for model in models]
        assert values == sorted(values)
    call = "train", "knn", "t.csv", "--set", "k=1,99", "-o", "m", "--json", "--metric"
    assert [mllabs(*call, m).json["settings"]["k"] for m in ("log_loss", "macro_f1")] == [99, 1]


def test_compare_on_a_test_file(mllabs):
    zoo = [ROOT / "input" / "zoo_train.arff", "--test", ROOT / "input" / "zoo_test.arff"]
    models = {m["model"]: m for m in mllabs("compare", *zoo, "--json").ok().json["models"]}
    assert (
        models["nb"]["accuracy"] == 30 / 35 and "A test on 35 rows" in mllabs("compare", *zoo).out
    )


def test_many_classes_get_their_most_confused_pairs(mllabs):
    x = np.arange(400) // 8
    saved(np.where(x == 7, 8, x) + np.arange(400) % 8 / 100, [f"kind{n}" for n in x])
    printed = mllabs("evaluate", "nb", "t.csv", "--test", "t.csv").ok().out
    assert max(map(len, printed.splitlines())) < 120 and "kind8 kind7 8" in " ".join(
        printed.split()
    )


def test_a_table_of_predictions(mllabs):
    write("t.csv", "x,=kind\n1,@a\n2,@a\n8,b\n9,b\n")
    write("new.csv", "ref,x\n007,1.5\n,\n=1+1,8.5\n")
    mllabs("train", "knn", "t.csv", "-o", "m", "--set", "k=2").ok()
    mllabs("predict", "m", "new.csv", "-o", "p.csv", "--id", "ref").ok()
    assert lines("p.csv") == ["ref,'=kind,p_@a,p_b", "007,'@a,1,0", ",,,", "'=1+1,b,0,1"]
    mllabs("predict", "m", "new.csv", "-o", "p.tsv", "--explain").ok()
    assert "row 1 (@a" in lines("p.tsv")[1].split("\t")[-1]
    before = written_files()
    for options in "-o new.csv", "--id ref", "-o p.csv --id nope":
        mllabs("predict", "m", "new.csv", *options.split()).refused(2)
    assert written_files() == before


def test_held_out_predictions_keep_their_ids(mllabs):
    frame = pd.read_csv(IRIS).assign(id=[f"r{n}" for n in range(150)]).iloc[:, [5, 0, 1, 2, 3, 4]]
    frame.loc[3, "species"] = None
    frame.to_csv("t.csv", index=False)
    for options in [], ["--test", "t.csv"]:
        mllabs("evaluate", "nb", "t.csv", "-o", "p.csv", "--id", "id", *options).ok()
        assert (
            pd.read_csv("p.csv")[["id", "actual"]].to_numpy().tolist()
            == frame.dropna()[["id", "species"]].to_numpy().tolist()
        )
