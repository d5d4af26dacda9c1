"""Tables that numpy reads give the results of those that are read cell by cell."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import blobs, write
from mllabs import DataError, readCSV
from mllabs.parsers.csv import rows as row_reader
from mllabs.parsers.formats import read_table
from mllabs.parsers.reading import Reading
from mllabs.reports.table_files import arff_file, csv_file
from mllabs.tables.blocks import BlockCells

PLAIN = ["1", "-2.50", "3.1", "3.10", "1e3", ".5", "0", "+7"]
ODD = [
    "",
    "?",
    "NA",
    " 4 ",
    '"5"',
    '""',
    "007",
    "inf",
    "-nan",
    "1e200",
    "1_0",
    "x",
    '"a,b"',
    "٣",
    '"a"b',
]


def outcome(path, threshold):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(row_reader, "NUMERIC_CHARACTERS", threshold)
        try:
            table = read_table(path, Reading(header=True))
            kinds = [column.kind for column in table.columns]
            return repr([kinds, list(table), *csv_file(table, "\t"), *arff_file(table, "t")])
        except DataError as error:
            return str(error)


@settings(max_examples=400)
@given(
    st.lists(st.lists(st.sampled_from(PLAIN), min_size=6, max_size=6), min_size=1, max_size=6),
    st.lists(st.tuples(st.integers(0, 5), st.integers(0, 5), st.sampled_from(ODD)), max_size=2),
    st.sampled_from(",;\t"),
    st.sampled_from(["", "\n", ",,,,,\n", "1,2\n"]),
)
def test_the_two_readers_agree(rows, changes, separator, extra):
    for row, column, cell in changes:
        rows[row % len(rows)][column] = cell
    text = "".join(separator.join(row) + "\n" for row in [list("abcdef"), *rows])
    path = write("t.csv", text + extra.replace(",", separator))
    assert outcome(path, 0) == outcome(path, 10**9)


@pytest.fixture
def wide():
    X, y = blobs(60, 400)
    X = X.round(1)
    X[3, 5] = np.nan
    rows = [
        [f'"{i:03}"', *map(str, x), "abc"[k]] for i, (x, k) in enumerate(zip(X, y, strict=True))
    ]
    header = ['""', *(f"x{j}" for j in range(400)), "label"]
    write("wide.csv", "\n".join(map(",".join, [header, *rows])).replace("nan", "NA"))
    return X


def test_a_wide_file_from_r_is_one_block(wide):
    X, _ = readCSV("wide.csv")
    assert all(isinstance(column.cells, BlockCells) for column in X.columns)
    np.testing.assert_equal(np.asarray(pickle.loads(pickle.dumps(X))), wide)


def test_a_wide_file_is_described_as_numpy_would(mllabs, wide):
    columns = mllabs("describe", "wide.csv", "--json").json["columns"][:-1]
    found = [[c[name] for c in columns] for name in ("mean", "std", "25%", "missing")]
    plain = np.nanmean(wide, 0), np.nanstd(wide, 0, ddof=1), np.nanquantile(wide, 0.25, 0)
    np.testing.assert_allclose(found, [*plain, np.isnan(wide).sum(0)], atol=1e-12)


def test_a_wide_file_is_converted_without_loss(mllabs, wide):
    mllabs("convert", "wide.csv", "t.arff").ok()
    mllabs("convert", "t.arff", "t.tsv").ok()
    np.testing.assert_equal(np.asarray(read_table(Path("t.tsv"))[:, 1:-1]), wide)
