"""Shuffling a file's rows changes no result, beyond the choice of folds."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import write
from mllabs.cli.catalog import MODELS

seeds = st.integers(0, 10**6)


def tied_rows(rng, n):
    """Few distinct values, so that distances, votes and spellings tie often."""
    y = rng.integers(3, size=n)
    columns = {
        "serial": 500 + np.arange(n),
        "level": rng.integers(4, size=n) + y,
        "size": np.where(rng.random(n) < 0.1, "", (rng.integers(9, size=n) / 10 + y).astype(str)),
        "flag": (rng.random(n) < y / 2) * 1,
        "colour": rng.choice(["red", "RED", "blue", "green", "?"], n),
        "note": [" ".join(rng.choice(list("abcdef"), 6)) for _ in y],
        "kind": np.array(["q", "p", "r"])[y],
    }
    return ",".join(columns), [
        ",".join(map(str, row)) for row in zip(*columns.values(), strict=True)
    ]


def in_two_orders(seed):
    rng = np.random.default_rng(seed)
    header, rows = tied_rows(rng, 60)
    write("test.csv", "\n".join([header, *tied_rows(rng, 40)[1]]))
    for order in np.arange(60), rng.permutation(60):
        write("t.csv", "\n".join([header, *(rows[n] for n in order)]))
        yield order


@pytest.mark.parametrize("name", MODELS)
@settings(max_examples=8)
@given(seeds)
def test_predictions(mllabs, name, seed):
    found = []
    for _ in in_two_orders(seed):
        mllabs("train", name, "t.csv", "-o", "m").ok()
        rows = [
            line.split("\t")
            for line in mllabs("predict", "m", "test.csv", "--proba").ok().out.splitlines()
        ]
        confusion = mllabs("evaluate", name, "t.csv", "--test", "test.csv", "--json").json[
            "confusion"
        ]
        probabilities = [[float(cell[2:]) for cell in row[1:]] for row in rows]
        found.append(([row[0] for row in rows], confusion, probabilities))
    assert found[0][:2] == found[1][:2]
    np.testing.assert_allclose(found[0][2], found[1][2], atol=2e-6)


@pytest.mark.parametrize("method", ["kmeans", "gmm"])
@settings(max_examples=8)
@given(seeds)
def test_clusters(mllabs, method, seed):
    found = []
    for order in in_two_orders(seed):
        result = mllabs("cluster", method, "t.csv", "-k", 3, "--json").ok().json
        found.append(np.array(result["labels"])[np.argsort(order)].tolist())
    assert found[0] == found[1]


@settings(max_examples=15)
@given(seeds)
def test_descriptions_and_conversions(mllabs, seed):
    found = []
    for _ in in_two_orders(seed):
        mllabs("convert", "t.csv", "t.arff", "--bins", 3, "--one-hot").ok()
        with open("t.arff") as converted:
            found.append((mllabs("describe", "t.csv").ok().out, sorted(converted)))
    assert found[0] == found[1]


def test_tic_tac_toe_sorted_by_class(mllabs, data):
    result = mllabs("evaluate", "knn", data / "uci" / "tic-tac-toe.arff", "--json").json
    assert result["accuracy"] > 0.98  # Weka has 0.99
