"""Which column is predicted, and what `describe` says of a faulty file."""

import numpy as np
import pytest

from helpers import IRIS, ROOT, write
from mllabs import Note, UsageError, readARFF, readCSV

CASES = ROOT / "tests" / "cases" / "files"


def table(header, *columns):
    rows = (",".join(map(str, row)) for row in zip(*columns, strict=True))
    return write("t.csv", "\n".join(filter(None, [header, *rows])))


def test_compare_and_train_name_their_label(mllabs):
    for call in ["compare", IRIS, "--folds", 2], ["train", "nb", IRIS, "-o", "m"]:
        outcome = mllabs(*call).ok()
        assert "predicting 'species'" in outcome.out and outcome.err == ""
        assert mllabs(*call, "--json").json["label"] == "species"
    outcome = mllabs("compare", CASES / "label_first.csv", "--folds", 2).ok()
    assert "predicting 'year'" in outcome.out and "--label 'kind'" in outcome.err


N = np.arange(60)


@pytest.mark.parametrize(
    ("header", "last", "doubt"),
    [
        ("kind,x,last", 2007 + N % 3, "a year"),
        ("kind,x,last", N % 16, "a measurement"),
        ("kind,x,last", N / 7, "a measurement"),
        ("kind,x,last", 0 * N, "only one value"),
        ("kind,x,last", [f"2024-01-1{n % 3}" for n in N], "dates"),
        ("class,x,last", np.array(list("uvw"))[N % 3], "is 'last', but"),
        ("", np.array(list("uvw"))[N % 3], "is 'column3', but"),
        ("kind,x,last", N % 10, ""),
        ("kind,x,last", np.array(list("uvw"))[N % 3], ""),
        ("kind,x,class", N % 16, ""),
    ],
)
def test_a_last_column_that_looks_wrong(mllabs, header, last, doubt):
    table(header, np.array(["e", "p"])[N % 2], N * 37 % 11 / 4, last)
    for call in ["describe"], ["evaluate", "nb"]:
        told = mllabs(*call, "t.csv").err
        assert doubt in told and ("looks like a class" in told) == bool(doubt)
    assert "looks like a class" not in mllabs("evaluate", "nb", "t.csv", "--label", 3).err


@pytest.mark.parametrize(
    "call", ["evaluate nb t.csv", "evaluate nb t.csv --test t.csv", "compare t.csv"]
)
def test_one_class_is_not_scored(mllabs, call):
    write("t.csv", "x,y\n1,a\n2,a\n3,a\n4,\n")
    mllabs(*call.split()).refused(1, "only one class", "--label")


def test_a_name_that_is_also_a_number(mllabs):
    table("0,1,x,y,5", N % 2, N % 3, N % 7 / 2, N % 2, N % 4)
    call = "evaluate", "nb", "t.csv", "--header", "--json"
    for option in "--label", "--ignore", "--group":
        mllabs(*call, option, 1).refused(2, "name:1", "number:1")
    for choice, name in ("name:1", "1"), ("number:1", "0"), ("0", "0"), ("4", "y"), ("5", "5"):
        assert mllabs(*call, "--label", choice).json["label"] == name


def test_a_label_spelled_na(mllabs):
    write("t.csv", "x,y\n1,EU\n2,NA\n3,EU\n4,NA\n5,AS\n")
    outcome = mllabs("describe", "t.csv", "--json")
    assert "NA" in outcome.json["classes"] and "--missing 'NA'" in outcome.err
    assert "NA" not in mllabs("describe", "t.csv", "--json", "--missing", "NA").json["classes"]
    outcome = mllabs("describe", CASES / "r_csv.csv", "--json")
    assert list(outcome.json["classes"]) == ["p", "q"] and "NA without quotes" in outcome.err


def test_python_has_the_options():
    write("t.csv", "made:today\nkind:zip:junk:year\nSpam:42:x:2007\nSPAM:-:1:2008\n")
    types = {"kind": "categorical", 1: "categorical"}
    for label in "kind", 0, "1":
        X, y = readCSV(
            "t.csv", separator=":", skip=1, missing="-", label=label, ignore="junk", types=types
        )
        assert (list(X), y.tolist()) == ([["42", 2007], [None, 2008]], ["Spam", "SPAM"])
    X, y = readARFF(ROOT / "input" / "tennis_train.arff", label="Wind", ignore=[0, -1])
    assert X.names == ["Temperature", "Humidity"] and set(y) == {"Weak", "Strong"}
    with pytest.warns(Note, match="label='kind'"):
        readCSV(CASES / "label_first.csv")
    for wrong in {"label": 9}, {"types": {"species": "int"}}, {"skip": -1}, {"separator": "ab"}:
        with pytest.raises(UsageError):
            readCSV(IRIS, **wrong)


ARFF = "".join(f"@attribute {name} real\n" for name in "abc") + "@attribute y {p,q}\n@data\n"


@pytest.mark.parametrize(("name", "top"), [("t.csv", "a,b,c,y\n"), ("t.arff", ARFF)])
def test_describe_shows_the_table_and_every_problem(mllabs, name, top):
    rows = [f"{n / 4},{n % 7},{n % 5},{'pq'[n % 2]}" for n in range(50)]
    rows[3], rows[9], rows[20], rows[30] = "oops,1,1,q", "1,2O,1,q", "1,2,p", "x,1,1e999,p"
    write(name, top + "\n".join(rows))
    outcome, first = mllabs("describe", name, "--json"), top.count("\n") + 1
    lines = [int(problem.split()[1][:-1]) - first for problem in outcome.json["problems"]]
    assert (outcome.status, outcome.json["rows"], lines) == (1, 49, [3, 9, 20, 30, 30])
    assert [column["missing"] for column in outcome.json["columns"]] == [2, 1, 1, 0]
    outcome = mllabs("describe", name)
    assert "quartiles" in outcome.out and outcome.err.count("Error, ") == 5
