"""Copied rows, groups, and a column that gives the label away."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from scipy.io import savemat

from helpers import IRIS, ROOT, lines
from mllabs.evaluation.splits import stratified_folds, stratified_split

CASES = ROOT / "tests" / "cases" / "files"


def saved(**columns):
    pd.DataFrame(columns).to_csv("t.csv", index=False)
    return "t.csv"


def test_copies_of_a_row_share_a_fold(mllabs):
    outcome = mllabs("compare", CASES / "dups.csv", "--json").ok()
    assert outcome.json["models"][0]["accuracy"] < 0.7
    assert "240 of the 300 rows" in outcome.err and "away" not in outcome.err
    nearest = "evaluate", "knn", CASES / "dups.csv", "--set", "k=1", "--json"
    assert mllabs(*nearest).json["accuracy"] < 0.7
    assert mllabs(*nearest, "--no-group").json["accuracy"] > 0.9
    mllabs("split", CASES / "dups.csv", "t").ok()
    assert not set(lines("input/t_train.csv")[1:]) & set(lines("input/t_test.csv"))


@pytest.mark.parametrize("form", ["text", "categories", "dense", "sparse"])
def test_copies_in_any_kind_of_file(mllabs, form):
    rng = np.random.default_rng(0)
    X, y = (
        np.tile(a, (4, 1)) for a in (rng.integers(5, size=(80, 12)), rng.integers(2, size=(80, 1)))
    )
    words = np.array([f"w{a}{b}" for a in "abcdefghijkl" for b in "vwxyz"])[X + 5 * np.arange(12)]
    if form == "text":
        path = saved(text=list(map(" ".join, words)), y=y[:, 0])
    elif form == "categories":
        path = saved(**{f"c{j}": column for j, column in enumerate(words.T)}, y=y[:, 0])
    else:
        savemat(
            path := "t.mat", {"data": sparse.csc_matrix(X) if form == "sparse" else X, "labels": y}
        )
    assert mllabs("evaluate", "knn", path, "--set", "k=1", "--json").json["accuracy"] < 0.7


def test_a_search_keeps_copies_together(mllabs):
    rng = np.random.default_rng(0)
    x, z = rng.normal(size=(2, 150))
    saved(x=x.repeat(5), z=z.repeat(5), y=(x + rng.normal(size=150) > 0).repeat(5))
    call = "train", "knn", "t.csv", "--set", "k=1,100", "-o", "m", "--json"
    assert mllabs(*call).json["settings"] == {"k": 100}
    assert mllabs(*call, "--no-group").json["settings"] == {"k": 1}


@pytest.mark.parametrize("sizes", [(2, 2), (4, 4, 4), (30,), (3,) * 6])
def test_rows_that_are_equal_by_chance_are_left_alone(mllabs, sizes):
    codes = np.random.default_rng(0).integers(sizes, size=(1000, len(sizes)))
    columns = {f"c{j}": [f"v{code}" for code in column] for j, column in enumerate(codes.T)}
    saved(**columns, again=columns["c0"], y=codes.sum(axis=1) % 2)
    assert "copies" not in mllabs("evaluate", "nb", "t.csv").ok().err


def test_patients(mllabs):
    rng, patient = np.random.default_rng(0), np.arange(300) // 5
    a, b = rng.normal(size=(2, 60))[:, patient] + rng.normal(0, 0.01, (2, 300))
    saved(a=a, b=b, patient_id=patient, y=rng.integers(2, size=60)[patient])
    call = "evaluate", "knn", "t.csv", "--json"
    outcome = mllabs(*call)
    assert outcome.json["accuracy"] > 0.9 and "--group 'patient_id'" in outcome.err
    assert mllabs(*call, "--group", "patient_id").json["accuracy"] < 0.7
    mllabs("train", "nb", "t.csv", "--group", "patient_id", "-o", "m").ok()
    assert len(mllabs("predict", "m", saved(a=[0.5], b=[0.5])).ok().out.split()) == 1
    mllabs("evaluate", "nb", IRIS, "--group", "species", "--label", "species").refused(2, "both")


@given(st.lists(st.tuples(st.integers(0, 2), st.integers(0, 9)), max_size=40), st.integers(2, 6))
def test_no_split_cuts_a_group(rows, folds):
    y, groups = np.array([(0, 0), (1, 1), *rows]).T
    splits = stratified_folds(y, folds, 0, groups)
    assert sorted(np.concatenate([held for _, held in splits])) == list(range(len(y)))
    for training, held in [*splits, stratified_split(y, 0.2, 0, groups)]:
        assert len(training) and len(held) and not set(groups[training]) & set(groups[held])


def test_folds_of_groups_keep_the_shares():
    groups = np.arange(600) // 3
    y = (groups % 10 == 0) * 1
    assert {tuple(np.bincount(y[held])) for _, held in stratified_folds(y, 5, 0, groups)} == {
        (108, 12)
    }
    assert np.bincount(y[stratified_split(y, 0.2, 0, groups)[1]]).tolist() == [108, 12]


def test_a_column_that_gives_the_label_away(mllabs):
    assert "'code' alone gives" in mllabs("compare", CASES / "leak.csv").ok().err
    rng = np.random.default_rng(0)
    y, x = rng.random(5000) < 0.02, rng.normal(size=5000)
    forms = {
        "reason": np.where(y, rng.choice(["moved", "price"], 5000), ""),
        "refund": np.where(y, x**2, np.nan),
        "score": y * 10 + x,
        "subclass": rng.integers(4, size=5000) * 2 + y,
    }
    for name, column in forms.items():
        told = mllabs("describe", saved(x=x, **{name: column}, y=y)).ok().err
        assert f"{name!r} alone gives the label away." in told
    assert mllabs("describe", saved(x=x, strong=y * 3 + x, y=y)).ok().err == ""


@pytest.mark.parametrize("width", [1, 4])
def test_copies_whose_labels_have_noise(mllabs, width):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(width, 100)).repeat(4, axis=1), rng.integers(2, size=100).repeat(4)
    saved(**dict(zip("abcd", X, strict=False)), y=y ^ (rng.random(400) < 0.06))
    outcome = mllabs("evaluate", "knn", "t.csv", "--set", "k=1", "--json")
    assert outcome.json["accuracy"] < 0.7 and "away" not in outcome.err
