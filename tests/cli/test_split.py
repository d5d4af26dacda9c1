"""mllabs split"""

import csv
import os
from collections import Counter

import arff
import pytest

from helpers import IRIS, ROOT, lines, write


def rows_of(part):
    return list(csv.reader(lines(f"input/t_{part}.csv")))


def test_every_row_lands_once_and_the_classes_keep_their_shares(mllabs):
    mllabs("split", IRIS, "t", "--test", 0.3).ok()
    (header, *original), (_, *training), (_, *test) = (
        csv.reader(lines(IRIS)),
        *map(rows_of, ["train", "test"]),
    )
    assert rows_of("test")[0] == header and sorted(training + test) == sorted(original)
    assert set(Counter(row[-1] for row in test).values()) == {15}
    assert "out of 45" in mllabs("lab", "LR", "t", 0.02).ok().out
    for seed, same in (0, True), (1, False):
        mllabs("split", IRIS, "t", "--test", 0.3, "--seed", seed).ok()
        assert (rows_of("test")[1:] == test) == same


def test_a_file_without_a_header_gets_none_and_its_label_goes_last(mllabs):
    rows = [f"{'xy'[n % 2]};{n % 7},5;{n % 2}" for n in range(20)]
    write("a.csv", "\n".join([*rows[:5], ";9;9", *rows[5:]]))
    mllabs("split", "a.csv", "t", "--label", 1).ok()
    assert len(rows_of("test")) == 4 and {row[-1] for row in rows_of("test")} == {"x", "y"}
    assert all(float(row[0]) % 1 == 0.5 and "xy"[int(row[1])] == row[2] for row in rows_of("train"))


def test_both_arff_files_declare_every_value(mllabs):
    mllabs("split", ROOT / "input" / "zoo_train.arff", "t").ok()
    paths = ROOT / "input" / "zoo_train.arff", "input/t_train.arff", "input/t_test.arff"
    whole, training, test = (arff.loads("\n".join(lines(path))) for path in paths)
    assert whole["attributes"] == training["attributes"] == test["attributes"]
    assert sorted(training["data"] + test["data"]) == sorted(whole["data"])
    mllabs("lab", "NB", "t").ok()


@pytest.mark.parametrize("call", ["t --test 1", "t --test nan", "../t", "old"])
def test_wrong_calls_write_nothing(mllabs, call):
    write("input/old_test.arff", "")
    mllabs("split", IRIS, *call.split()).refused(2)
    assert os.listdir("input") == ["old_test.arff"]
