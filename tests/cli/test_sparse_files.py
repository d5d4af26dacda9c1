"""A sparse file stays sparse, and gives the answers of the same table written in full."""

import tracemalloc
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from scipy.sparse import csc_array

from helpers import lines, write
from mllabs import NaiveBayes
from mllabs.estimators import classifier
from mllabs.parsers.arff import sparse as sparse_reader


def write_arff(name, X, y, is_sparse):
    header = ["@relation t", *(f"@attribute w{j} numeric" for j in range(X.shape[1]))]
    header += ["@attribute colour {red,blue}", "@attribute label {a,b,c}", "@data"]
    rows = []
    for x, k in zip(X.tolist(), y, strict=True):
        cells = [f"{v:.12g}".replace("nan", "?") for v in x] + [
            ["red", "blue"][len(rows) % 2],
            "abc"[k],
        ]
        given = (f"{j} {cell}" for j, cell in enumerate(cells) if cell not in ("0", "red", "a"))
        rows.append("{" + ",".join(given) + "}" if is_sparse else ",".join(cells))
    write(name, "\n".join(header + rows))


@pytest.fixture(params=["counts", "awkward"])
def both(request, monkeypatch):
    """Flags, counts and an empty column; and gaps, negative numbers and a large offset."""
    monkeypatch.setattr(sparse_reader, "FEWEST_CELLS", 0)
    rng, y = np.random.default_rng(0), np.arange(150) % 3
    X = rng.poisson(0.5 * rng.random((3, 60))[y] ** 4 * np.linspace(0, 1.5, 60)).astype(float)
    if request.param == "awkward":
        X[:, 1], X[:, 2], X[:, 3] = 1e9 + rng.normal(y).round(3), 0.1, -X[:, 59]
        X[rng.integers(150, size=30), rng.integers(60, size=30)] = np.nan
    write_arff("sparse.arff", X, y, True)
    write_arff("full.arff", X, y, False)
    return request.param


def probabilities(outcome):
    return [
        [float(cell[2:]) for cell in line.split("\t")[1:4]]
        for line in outcome.ok().out.splitlines()
    ]


@pytest.mark.parametrize(
    "model", ["nb", "nb --set smoothing=0", "multinomial", "bernoulli", "logistic", "knn"]
)
@pytest.mark.parametrize("weighing", [[], ["--balanced"]])
def test_every_model_predicts_alike(mllabs, both, model, weighing):
    found = []
    for training in "full.arff", "sparse.arff":
        trained = mllabs("train", *model.split(), training, "-o", "m", *weighing)
        if (model, both) == ("multinomial", "awkward"):
            trained.refused(1, "Negative", "'w3'")
            continue
        for test in "full.arff", "sparse.arff":
            found.append(probabilities(mllabs("predict", "m", test, "--proba", "--explain")))
            np.testing.assert_allclose(
                found[-1], found[0], atol=2e-4 if model == "logistic" else 2e-6
            )


def test_logistic_gives_the_same_evidence(mllabs, both):
    explained = []
    for training in "full.arff", "sparse.arff":
        mllabs("train", "logistic", training, "-o", "m", "--set", "tolerance=1e-14").ok()
        explained.append(mllabs("predict", "m", "sparse.arff", "--explain").ok().out)
    assert explained[0] == explained[1]


def test_auto_takes_sparse_counts_as_words(mllabs, both):
    mllabs("train", "auto", "sparse.arff", "-o", "m").ok()
    kinds = {
        f["kind"]
        for fs in mllabs("show", "m", "--json", "--top", "99").json["per_class"].values()
        for f in fs
    }
    assert "word" in kinds and ("number" in kinds) == (both == "awkward")  # the filled column
    full, sparse = (
        mllabs("predict", "m", f"{n}.arff", "--proba", "--explain").ok() for n in ("full", "sparse")
    )
    assert full.out == sparse.out


def test_describe_and_convert_agree(mllabs, both):
    full, sparse = (
        mllabs("describe", f"{n}.arff", "--json").json["columns"] for n in ("full", "sparse")
    )
    assert (
        sparse[:60] == [pytest.approx(column) for column in full[:60]] and sparse[60:] == full[60:]
    )
    for source, result in ("full.arff", "a.csv"), ("sparse.arff", "b.arff"), ("b.arff", "b.csv"):
        mllabs("convert", source, result).ok()
    assert lines("a.csv") == lines("b.csv") and lines("b.arff")[-1].startswith("{")


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work().ok()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "command",
    [
        "describe",
        "evaluate nb --folds 2",
        "train bernoulli -o m",
        "train logistic -o m",
        "train knn -o m",
        "train auto -o m",
        "cluster kmeans -k 3",
    ],
)
def test_no_command_fills_in_the_zeros(mllabs, command):
    """In full, this table would take 200 MB."""
    rng, size = np.random.default_rng(0), 5000
    header = (
        "".join(f"@attribute w{j} numeric\n" for j in range(size)) + "@attribute y {a,b}\n@data\n"
    )
    starts = rng.integers(size - 2, size=size)
    rows = (f"{{{j} 1,{j + 2} {1 + j % 3},{size} {'ab'[j % 2]}}}\n" for j in starts)
    write("t.arff", header + "".join(rows))
    assert peak_megabytes(lambda: mllabs(*command.split(), "t.arff")) < 100


@pytest.mark.parametrize(
    "command",
    ["cluster kmeans t.csv -k 3", "cluster gmm t.csv -k 3", "convert t.csv u.csv --one-hot"],
)
def test_many_categories_take_little_memory(mllabs, command):
    write(
        "t.csv",
        "code,x,y\n" + "".join(f"c{i % 2000},{i % 97 / 8},{'ab'[i % 2]}\n" for i in range(8000)),
    )
    assert peak_megabytes(lambda: mllabs(*command.split())) < 50  # against 128 MB of one-hot cells


def test_probabilities_are_written_a_block_at_a_time(mllabs, monkeypatch):
    write("t.csv", "x,y\n" + "".join(f"{i / 7:.3f},k{i % 50}\n" for i in range(100)))
    write(
        "u.csv", "id,x\n" + "".join(f"r{i},{i / 70:.3f}\n" + "\n" * (i == 90) for i in range(200))
    )
    mllabs("train", "nb", "t.csv", "-o", "m").ok()
    calls = "predict m u.csv --proba", "predict m u.csv -o p.csv --id id"
    whole = [mllabs(*call.split()).ok().out for call in calls], lines("p.csv")
    sizes, scorer = [], NaiveBayes._by_blocks
    monkeypatch.setattr(classifier, "BLOCK_CELLS", 400)
    monkeypatch.setattr(
        NaiveBayes, "_by_blocks", lambda *a: sizes.append(a[2].length) or scorer(*a)
    )
    assert ([mllabs(*call.split()).ok().out for call in calls], lines("p.csv")) == whole
    assert max(sizes) == 64 and len(whole[1]) == 202


def test_a_tiny_file_of_many_empty_rows_is_refused(mllabs):
    scipy.io.savemat("t.mat", {"data": csc_array(([1.0], ([0], [0])), shape=(90_000_000, 2))})
    assert Path("t.mat").stat().st_size < 400
    mllabs("cluster", "kmeans", "t.mat", "-k", "2").refused(1, "90,000,000 rows")
