"""`auto` finds what each of its candidates is for, and chooses inside the training rows."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score

from helpers import IRIS, blobs
from mllabs import AutoClassifier, load_model, save_model
from mllabs.evaluation.splits import stratified_folds
from mllabs.evaluation.validation import cross_validate
from mllabs.features.tokens import bag_of_phrases
from mllabs.features.vectors import VectorEncoder
from mllabs.kernels.rough_descent import RoughCurvature
from mllabs.models.regularized_logistic import objective
from mllabs.parsers.formats import read_table
from mllabs.tables.examples import training_examples

X = np.random.default_rng(0).uniform(-1, 1, (1600, 5))


def strongest(model):
    return model.choices_["members"][0]["model"]


@pytest.mark.parametrize(
    ("y", "lowest", "member"),
    [
        (X[:, 0] + X[:, 1] > 0, 0.98, "logistic"),
        (abs(X[:, 0]) > 0.5, 0.97, ""),
        (X[:, 0] * X[:, 1] > 0, 0.95, "logistic with pairs"),
    ],
    ids=["a plane", "a bend", "a product"],
)
def test_shapes(y, lowest, member):
    model = AutoClassifier().fit(X[:800], y[:800])
    assert model.score(X[800:], y[800:]) > lowest and strongest(model).startswith(member)
    assert sum(each["share"] for each in model.choices_["members"]) == pytest.approx(1, abs=0.01)


def test_neighbours_where_no_sum_of_pairs_will_do():
    y = np.sin(7 * X[:, 0] + 4 * np.sin(4 * X[:, 1])) > 0
    model = AutoClassifier().fit(X[:1200, :2], y[:1200])
    assert strongest(model).startswith("knn") and model.score(X[1200:, :2], y[1200:]) > 0.9


def test_one_huge_cell_does_not_hide_its_column():
    rows = X[:, :2].copy()
    rows[0, 0] = 1e12
    assert AutoClassifier().fit(rows[:400], X[:400, 0] > 0).score(rows[400:], X[400:, 0] > 0) > 0.95


def test_copies_do_not_sway_the_choice():
    model = AutoClassifier().fit(X[:80].repeat(6, axis=0), (X[80:160, 0] > 0).repeat(6))
    assert model.predict_proba(X[200:]).max(axis=1).mean() < 0.8


def test_text_by_hand():
    bag = bag_of_phrases(["no fun", "fun"])
    counts, tokens = bag.counts, bag.words
    assert tokens == [
        "fun",
        "no",
        "no fun",
        *sorted(
            f"~{run}"
            for run in ["<no", "no>", "<no>", "<fu", "fun", "un>", "<fun", "fun>", "<fun>"]
        ),
    ]
    assert counts.sum(axis=1).tolist() == [12, 7]


def test_pairs_of_words_and_parts_of_words():
    texts = [
        f"{a}{b} {c} it was"
        for a in ("", "not ")
        for b in ("lovely", "hateful")
        for c in "abcdefgh"
    ]
    y = [("not" in text) == ("hateful" in text) for text in texts]
    assert AutoClassifier().fit(texts, y).score(texts, y) == 1
    plain = AutoClassifier().fit(texts[:16], y[:16])
    assert plain.predict(["loved", "hated"]).tolist() == [True, False]


def test_the_metric_steers_it():
    y = X[:, 0] + np.random.default_rng(1).normal(0, 0.5, 1600) > 1.3
    usual, even = (
        AutoClassifier(metric=m).fit(X[:800], y[:800]) for m in ("accuracy", "balanced_accuracy")
    )
    assert (
        usual.predict(X[800:][y[800:]]).mean() < 0.3 < 0.6 < even.predict(X[800:][y[800:]]).mean()
    )
    for metric in "log_loss", "auc", "macro_f1", "average_precision":
        assert (
            AutoClassifier(metric=metric).fit(X[:200], X[:200, 0] > 0).score(X, X[:, 0] > 0) > 0.9
        )


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.integers(2, 40), st.integers(2, 5))
def test_any_small_table_gives_probabilities_that_a_file_keeps(seed, rows, classes):
    rng = np.random.default_rng(seed)
    columns = {
        "number": np.where(
            rng.random(rows) < 0.3, np.nan, rng.normal(size=rows) * 10.0 ** rng.integers(-9, 30)
        ),
        "once": (np.arange(rows) == 1) * 1.0,
        "constant": np.ones(rows),
        "empty": np.full(rows, np.nan),
        "colour": rng.choice(["red", "blue", None], rows),
        "text": [" ".join(rng.choice(list("abcdef"), 7)) for _ in range(rows)],
    }
    frame = pd.DataFrame(
        {name: columns[name] for name in rng.permutation(list(columns))[: rng.integers(1, 5)]}
    )
    model = AutoClassifier().fit(frame, rng.integers(classes, size=rows))
    save_model(model, "m")
    found = model.predict_proba(frame)
    assert (
        found.sum(axis=1) == pytest.approx(1)
        and (load_model("m").predict_proba(frame) == found).all()
    )


@pytest.mark.parametrize("classes", [2, 4])
def test_the_rough_descent_ends_near_the_minimum(classes):
    rows, y = blobs(500, 6, classes, spread=0.7)
    cost, _ = objective(rows, y, np.ones(500), classes, 1.0)
    start = np.zeros((1 if classes == 2 else classes, 7))
    theta = RoughCurvature(rows, np.ones(500), rows.shape[1]).roughly_minimize(cost, start, 1.0)
    peer = LogisticRegression(tol=1e-10).fit(rows, y)
    assert cost(theta)[0] < 1.01 * cost(np.column_stack([peer.coef_, peer.intercept_]))[0]


def test_it_says_what_it_chose_and_why(mllabs):
    assert "% logistic" in mllabs("train", "auto", IRIS, "-o", "m").ok().out
    assert mllabs("evaluate", "auto", IRIS, "--folds", 2, "--json").json["settings"][1]["members"]
    first = mllabs("predict", "m", IRIS, "--explain").ok().out.splitlines()[0]
    assert first.startswith("setosa\tagainst versicolor: ") and "petal_length=1.4 (+" in first
    mllabs("evaluate", "auto", IRIS, "--set", "k=3").refused(2, "chooses its own")


def test_it_beats_a_forest_on_the_uci_sets(data):
    """The ten smallest, which take seconds. benchmarks/accuracy.py has all twenty."""
    leads = []
    for path in sorted((data / "uci").glob("*.arff"), key=lambda path: path.stat().st_size)[:10]:
        examples = training_examples(read_table(path))[0]
        rows, y = VectorEncoder().fit_transform(examples.X), examples.labels.codes
        splits, theirs = stratified_folds(y, 5, 2), np.empty_like(y)
        for training, held in splits:
            theirs[held] = (
                RandomForestClassifier(random_state=0)
                .fit(rows[training], y[training])
                .predict(rows[held])
            )
        leads.append(
            np.mean(cross_validate(AutoClassifier(), {}, examples, splits, 0)[0].labels == y)
            - np.mean(theirs == y)
        )
    assert np.mean(leads) > 0.01 and min(leads) > -0.04


def test_a_class_too_rare_for_a_plain_sample():
    rows = np.random.default_rng(0).uniform(-1, 1, (60_000, 4))
    y = np.hypot(rows[:, 0] - 0.3, rows[:, 1]) < 0.04
    model = AutoClassifier(metric="average_precision").fit(rows[:40_000], y[:40_000])
    assert average_precision_score(y[40_000:], model.predict_proba(rows[40_000:])[:, 1]) > 0.5


def test_a_sharp_threshold_and_a_cell_that_is_missing_for_a_reason():
    rows, y = X.copy(), X[:, 0] > 0.47
    rows[X[:, 4] > 0.5, 1], y[X[:, 4] > 0.5] = np.nan, True
    model = AutoClassifier().fit(rows[:800, :4], y[:800])
    assert model.score(rows[800:, :4], y[800:]) > 0.99 and np.isfinite(model.coef_).all()


def test_a_bend_among_many_columns():
    rows = np.random.default_rng(0).normal(size=(900, 150))
    y = abs(rows[:, 140]) > 0.7
    assert AutoClassifier().fit(rows[:600], y[:600]).score(rows[600:], y[600:]) > 0.9


def test_an_explanation_is_true_of_its_row(mllabs):
    frame = pd.DataFrame({"a": X[:400, 0], "b": X[:400, 1], "y": X[:400, 0] * X[:400, 1] > 0})
    frame.to_csv("t.csv", index=False)
    mllabs("train", "auto", "t.csv", "-o", "m").ok()
    lines, checked = mllabs("predict", "m", "t.csv", "--explain").out.splitlines(), 0
    for line, row in zip(lines, frame.to_dict("records"), strict=True):
        for name, sign, cut in re.findall(r"([ab])([<>])(-?[\d.e-]+)", line):
            assert (row[name] - float(cut)) * (1 if sign == ">" else -1) > -1e-3
            checked += 1
    assert checked > 400
    shown = mllabs("show", "m", "--top", 1).out
    assert shown.count("both or neither") == shown.count("only one") == 1


def test_groups_with_gaps():
    groups = [None, "a", "b", np.nan, *"cdefghijklmn"] * 10
    assert AutoClassifier().fit(X[:160], X[:160, 0] > 0, groups=groups).score(X, X[:, 0] > 0) > 0.9
