"""What kind of column some cells make, and which numbers they are."""

import csv
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ROOT, lines, write
from mllabs import DataError
from mllabs.parsers.csv import rows as row_reader
from mllabs.parsers.formats import read_table

CASES = ROOT / "tests" / "cases" / "files"
AGES, PRICES = [str(n) for n in range(18, 70)], [str(n / 8) for n in range(60)]


def column_of(cells):
    with open("t.csv", "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("c", "x", "y"), *((cell, 0.5, "p") for cell in cells)])
    return read_table(Path("t.csv")).columns[0]


@pytest.mark.parametrize("bulk_from", [0, 10**9])
@pytest.mark.parametrize(
    ("cells", "kind"),
    [
        (["2", "3", "4", "5more"] * 2, "categorical"),
        (["1", "2", "3", "many"] * 9, "categorical"),
        ([*AGES, *["90+"] * 4], "categorical"),
        ([*AGES, *(f"A/{n} 211{n}" for n in range(12))], "categorical"),
        (["1001", "1002", "PC 17", "1004"], "categorical"),
        ([*map(str, range(10001, 10200)), "02116"], "categorical"),
        (["042", "0042", "42"], "categorical"),
        (["3.1", "3.10", "3.9"] * 2, "categorical"),
        (["1.2.10", "1.3.11", "2.1.12"], "categorical"),
        ([f"1.{n}" for n in range(1, 14)] + ["1.2.1", "1.4.2"], "categorical"),
        ([f"10.0.{n}.1" for n in range(30)], "categorical"),
        ([f"{a}.{b}" for a in "123" for b in range(14)] * 2, "categorical"),
        (["3.8", "3.9", "3.10", "3.11"] * 2, "categorical"),
        (["3.5", "3.50", "3.05", "9.99"] * 2, "numeric"),
        ([*map(str, range(1, 23)), "X", "X"], "categorical"),
        ([f"192.168.101.1{n}" for n in range(10, 50)], "categorical"),
        (["04.2018", "11.2019"], "date"),
        (["2020.07.10.", "2021.01.02."], "date"),
        (["😀😀👍", "😡👎😡", "😀🎉👍", "👎👎😢", "🎉😀😀"], "text"),
        (["20s", "30s", "40s"], "categorical"),
        (["1 day", "2 days", "1 month"] * 2, "categorical"),
        (["+", "-", "0"] * 3, "categorical"),
        ([f"{n:02}.03.2024" for n in range(1, 30)], "date"),
        (["01.03.24", "15.11.23"], "date"),
        (["1.3.2024", "15. 11. 2023"], "date"),
        (["0", "0.5", "0.25", "10"], "numeric"),
        (["007.5", "012.0"], "numeric"),
        (["1.5", "1.50", "2.25"], "numeric"),
        (["5", *AGES, "05"], "numeric"),
    ],
)
def test_kinds(cells, kind, bulk_from, monkeypatch):
    monkeypatch.setattr(row_reader, "BULK_CELLS", bulk_from)
    assert column_of(cells).kind == column_of(cells[::-1]).kind == kind


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1", "2", "3"] * 30 + ["oops"] * 2, "'oops' .* not a number"),
        ([*AGES, "PC 17"], "'PC 17' .* not a number"),
        (AGES + ["unknown"] * 20, "'unknown' .* missing="),
        (PRICES + ["<0.01"] * 20, "'<0.01' .* not a number"),
        (["1", "2", "NULL"] * 9, "'NULL' .* missing="),
        (["1", "2", "#DIV/0!"] * 9, "not a number"),
        (["1.5", "2.25", "1.2.3", "4"], "'1.2.3' .* not a number"),
        (["6:43", "7:10", "soon", "9:15"], "'soon' .* not a time"),
        (["6:43", "7:10", "90", "9:15"], "'90' .* not a time"),
        (["$20", "$30", "€20"], "'€20' .* another unit"),
        (["19%", "20%", "26"], "'26' .* another unit"),
        (["3:45", "1:02:10"], "'3:45' .* hours or minutes"),
    ],
)
def test_a_stray_word_is_an_error(cells, cause):
    column = column_of(cells)
    assert column.kind == "numeric"
    with pytest.raises(DataError, match=cause):
        _ = column.numbers


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        ("00:30|20:29|20:29:15|NA", [1800, 73740, 73755, np.nan]),
        ("12:05 AM|12:05 pm|8 p.m.", [300, 43500, 72000]),
        ("59:30|1:02:10|0", [3570, 3730, 0]),
        ("1:02.5|0:58|56.5|57.5|58.5", [62.5, 58, 56.5, 57.5, 58.5]),
        ("6:59\u202fAM|20:28:00+01:00", [25140, 73680]),
        (" 1,234.50 | -   | (3.50)", [1234.5, 0, -3.5]),
        (" R$ 791,97 | R$ -   ", [791.97, 0]),
        ("CHF 2'708.50|18,59,977|٤٢", [2708.5, 1859977, 42]),
        ("1 days 02:00:00|0 days 00:00:01.5|-0:00:10", [93600, 1.5, -10]),
        ("1h 30m|45m|2 hours, 5 min|PT1M5S|250 ms", [5400, 2700, 7500, 65, 0.25]),
        (" $ 1,200.50 | $ -   | $ (3.50)|($4.00)|-$5", [1200.5, 0, -3.5, -4, -5]),
        (" 1.200,50 € | -   € |-3,50 €", [1200.5, 0, -3.5]),
    ],
)
def test_quantities(cells, numbers):
    column = column_of(cells.split("|"))
    assert column.kind == "numeric"
    np.testing.assert_equal(column.numbers, numbers)


@given(st.lists(st.integers(0, 10**6), min_size=1, max_size=5))
def test_any_duration_comes_back(seconds):
    for form in "{}:{:02}:{:02}", "{}h {}m {}s":
        cells = [form.format(s // 3600, s // 60 % 60, s % 60) for s in seconds]
        assert column_of(cells).numbers.tolist() == seconds


def test_a_new_file_keeps_the_training_clock(mllabs):
    write("t.csv", "lap,y\n" + "05:10,fast\n06:10,fast\n59:30,slow\n1:02:10,slow\n")
    mllabs("train", "knn", "t.csv", "-o", "m", "--set", "k=1").ok()
    assert mllabs("predict", "m", write("n.csv", "lap\n05:30\n")).out == "fast\n"
    mllabs("predict", "m", write("n.csv", "lap\n0.25\n")).refused(1, "not a time")
    mllabs("train", "nb", write("t.csv", "lap,y\n1,a\n2,b\n"), "-o", "m").ok()
    mllabs("predict", "m", write("n.csv", "lap\n05:30\n")).refused(1, "holds times")


@pytest.mark.parametrize("cells", [("2:10", "15:59", "1:02:30"), ("0:02:10", "0:15:59", "10:10")])
def test_a_form_of_time_that_training_lacks(mllabs, cells):
    mllabs("train", "nb", write("t.csv", "t,y\n{},a\n{},b\n".format(*cells)), "-o", "m").ok()
    mllabs("predict", "m", write("n.csv", f"t\n{cells[2]}\n")).refused(1, "hours or minutes")


@pytest.mark.parametrize(("mark", "largest"), [(".", 2803), (",", 30)])
def test_a_decimal_mark_on_request(mllabs, mark, largest):
    write("t.csv", 'a,y\n"2,803",p\n30,q\n')
    mllabs("evaluate", "nb", "t.csv").refused(1, "--decimal")
    found = mllabs("describe", "t.csv", "--decimal", mark, "--json").ok().json
    assert found["columns"][0]["max"] == largest


def test_convert_keeps_times(mllabs):
    write("t.csv", "at,y\n06:43,a\n20:29,b\n")
    for name, row in ("u.csv", "20:29,b"), ("u.arff", "73740.0,b"):
        mllabs("convert", "t.csv", name).ok()
        assert lines(name)[-1] == row


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("car.csv", "categorical categorical categorical"),
        ("ticket.csv", "categorical numeric"),
        ("dates_dots.csv", "date numeric"),
    ],
)
def test_the_described_cases(mllabs, name, kinds):
    columns = mllabs("describe", CASES / name, "--json").ok().json["columns"]
    assert [column["type"] for column in columns[:-1]] == kinds.split()


def test_the_scored_cases(mllabs):
    assert mllabs("evaluate", "nb", CASES / "clock.csv", "--json").json["accuracy"] > 0.95
    assert mllabs("evaluate", "logistic", CASES / "zip.csv", "--json").json["accuracy"] == 1
    assert read_table(CASES / "x_acct.csv").columns[0].numbers.tolist() == [1200.5, 0, -3.5, 4, 5]
