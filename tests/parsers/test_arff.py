from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.io import arff as scipy_arff

from helpers import ROOT, load_json, write
from mllabs import DataError
from mllabs.parsers.arff.reader import read_arff
from mllabs.parsers.arff.syntax import encode_value
from mllabs.parsers.csv import rows as row_reader

CASES = ROOT / "tests" / "cases" / "arff"
EXPECTED = load_json(CASES / "expected.json")
SCIPY_FILES = sorted((Path(scipy_arff.__file__).parent / "tests" / "data").glob("*.arff"))
HEADER = "@relation r\n@attribute x numeric\n@attribute c {a,b}\n@data\n"


def rows_of(path):
    return [[None if cell != cell else cell for cell in row] for row in read_arff(path)]


@pytest.mark.parametrize("name", EXPECTED)
@pytest.mark.parametrize("bulk_from", [0, 10**9])
def test_cases(name, bulk_from, monkeypatch):
    monkeypatch.setattr(row_reader, "BULK_CELLS", bulk_from)
    if "rows" in EXPECTED[name]:
        assert rows_of(CASES / name) == EXPECTED[name]["rows"]
    else:
        with pytest.raises(DataError, match=f"line {EXPECTED[name]['refused_at_line']}:"):
            read_arff(CASES / name)


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (HEADER.replace("\n", "\r") + "1,a\r", [[1, "a"]]),
        (
            HEADER + "1\t, 'a' % it's fine\n{ 0  2 , 1 \"b\" }\n{0 ?}\n",
            [[1, "a"], [2, "b"], [None, "a"]],
        ),
        (HEADER.replace("a,b", "a b") + "1,A\n", [[1, "a"]]),
        (
            HEADER.replace("a,b", "New York, '5% {x}',") + "1,New York\n2,'5% {x}'\n",
            [[1, "New York"], [2, "5% {x}"]],
        ),
        (HEADER.replace("a,b", "a,?") + "?,?\n", [[None, "?"]]),
        (HEADER.replace("a,b", "a,'?'") + "1,?\n2,'?'\n", [[1, None], [2, "?"]]),
        (HEADER.replace("a,b", "0,1") + "1,1.0\n", [[1, "1"]]),
        (HEADER.replace("x numeric", "'x' real[0.0,9.0]") + "1,a\n", [[1, "a"]]),
        (HEADER.replace("x numeric", "x string") + "'12',a\n' ',b\n", [["12", "a"], [" ", "b"]]),
    ],
)
def test_other_forms_of_the_same_kinds(text, rows):
    assert rows_of(write("t.arff", text)) == rows


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,a {2}", "weights"),
        ("{0 1},{3}", "weights"),
        ("1,a,{0.5} % w", "weights"),
        ("{9999999999 1}", "beyond"),
        ("1,'a", "quote"),
        ("1", "expected 2"),
        ("inf,a", "not a number"),
        ("1,'" + "\\\\\\'" * 99, "quote"),
    ],
)
def test_bad_rows_are_refused_by_line(row, cause):
    with pytest.raises(DataError, match=f"line 7: .*{cause}"):
        read_arff(write("t.arff", f"{HEADER}1,a\n% comment\n{row}\n"))


@pytest.mark.parametrize("path", SCIPY_FILES, ids=lambda path: path.name)
def test_scipys_own_files(path):
    causes = {
        "test2": "expected 10 values",
        "test3": "not supported",
        "test9": "not supported",
        "test10": "not supported",
    }
    if path.stem in causes:
        with pytest.raises(DataError, match=rf"line \d+: .*{causes[path.stem]}"):
            read_arff(path)
    elif path.stem in ("test7", "test8"):
        assert [column.kind for column in read_arff(path).columns] in (["date"] * 5, ["date"] * 2)
    else:
        expected = [
            [c.decode() if isinstance(c, bytes) else c for c in row]
            for row in scipy_arff.loadarff(path)[0].tolist()
        ]
        np.testing.assert_equal(list(read_arff(path)), expected)


@given(st.lists(st.text("a?'\"\\%{}, \t\n\x1cé1", max_size=5), min_size=1, max_size=4, unique=True))
def test_any_value_can_be_written_and_read(values):
    encoded = list(map(encode_value, values))
    header = f"@relation r\n@attribute s string\n@attribute c {{{','.join(encoded)}}}\n@data\n"
    assert rows_of(write("t.arff", header + "".join(f"{v},{v}\n" for v in encoded))) == [
        [v, v] for v in values
    ]
