"""Spaces, R's files, packed files, encodings, and the options that override each rule."""

import bz2
import gzip
import lzma

import pytest

from helpers import IRIS, ROOT, lines, write
from mllabs import DataError, Note
from mllabs.parsers.csv import rows as row_reader
from mllabs.parsers.formats import read_table
from mllabs.support import limits

CASES = ROOT / "tests" / "cases" / "files"
ROWS = [[1.5, "red", 12.0, "p"], [None, None, 7.0, "q"], [3.0, "red", 9.0, "p"]]


def rows_of(path):
    return [[None if cell != cell else cell for cell in row] for row in read_table(path)]


@pytest.mark.parametrize("bulk_from", [0, 10**9])
@pytest.mark.parametrize(
    "text",
    [
        "1.5 red 12 p\n? ? 7 q\n3 red 9 p\n",
        " a   b    c  y \n 1.5 red  12 p \n ?   ?    7  q\n 3   red  9  p  \n",
        "1.5  red  12\tp\n?  ?  7\tq\n3  red  9\tp\n",
        "1,5 red 12 p\n? ? 7 q\n3,0 red 9 p\n",
        "1.5\tred\t12\tp\n?\t?\t\t7\tq\n3\tred\t9\tp\n",
        '"a" "b" "c" "y"\n"51" 1.5 "red" 12 "p"\n"7" NA NA 7 "q"\n"7.1" 3 "red" 9 "p"\n',
        '"";"a";"b";"c";"y"\n"1";1,5;"red";12;"p"\n"2";NA;NA;7;"q"\n"3";3;"red";9;"p"\n',
        "a\tb\tc\ty\n51\t1.5\tred\t12\tp\n7\t\t\t7\tq\n8\t3\tred\t9\tp\n",
        "a,b,c,y\r\r\n1.5,red,12,p\r\r\n,,7,q\r\r\n3,red,9,p\r\r\n",
        "Report\nby,me,at,home\n\na,b,c,y\n1.5,red,12,p\n,,7,q\n3,red,9,p\n",
    ],
)
def test_every_form_reads_as_the_clean_one(text, bulk_from, monkeypatch):
    monkeypatch.setattr(row_reader, "BULK_CELLS", bulk_from)
    assert [row[-4:] for row in rows_of(write("t.data", text))] == ROWS


def test_the_cases():
    assert rows_of(CASES / "spaces_words.data")[0] == ["AAA_X", 0.49, 0.29, "cp"]
    assert rows_of(CASES / "r_csv.csv")[1:3] == [
        [2, None, None, "FALSE", "q"],
        [3, 3.25, "b", None, None],
    ]
    assert rows_of(CASES / "r_escape.tsv")[0] == ['he said "hi" to me today', 1, "a"]
    assert read_table(CASES / "r_subset.tsv").names[:2] == ["(index)", "Sepal.Length"]
    assert rows_of(CASES / "double_comma.arff") == [[1, 2, "x"], [3, 4, "y"]]


def test_only_a_bare_na_among_quoted_words_is_missing():
    text = '"code","note","x"\n"NA","a,NA,b",1\nNA,"c\nNA\nd",2\n"EU","e",3\n'
    assert rows_of(write("t.csv", text))[:2] == [["NA", "a,NA,b", 1], [None, "c\nNA\nd", 2]]


def test_a_backslash_before_a_closing_quote_is_text():
    assert rows_of(write("t.csv", 'p,x\n"C:\\a\\",1\n"D:\\",2\n')) == [["C:\\a\\", 1], ["D:\\", 2]]


def test_words_between_spaces_are_told(mllabs):
    write("t.txt", "sunny hot no\nrain mild yes\nsunny mild no\nrain hot yes\n")
    outcome = mllabs("describe", "t.txt", "--json").ok()
    assert len(outcome.json["columns"]) == 3 and "--separator none" in outcome.err
    assert len(mllabs("describe", "t.txt", "--json", "--separator", "none").json["columns"]) == 1


def test_a_header_that_looks_like_an_answer():
    assert read_table(write("t.csv", "x,y\n1,y\n2,n\n3,y\n")).names == ["x", "y"]


@pytest.mark.parametrize(
    ("text", "options", "rows", "names"),
    [
        ("a:b;c:y\n1:p;q:u\n2:r;s:v\n", "--separator :", 2, "a b;c y"),
        ("a,b;y\n1,2;u\n3,4;v\n", "--separator ,", 2, "a b;y"),
        ("made,today\nx,y\n1,u\n2,v\n", "--skip 1", 2, "x y"),
        ("k,x,y\na,1,1\nb,2,0\nTotal,3,1\n", "--skip 0", 3, "k x y"),
        ("x,y\n1,u\n-,v\nUnknown,v\n", "--missing=- --missing unknown", 3, "x y"),
    ],
)
def test_an_option_overrides_each_rule(mllabs, text, options, rows, names):
    found = mllabs("describe", write("t.csv", text), "--json", *options.split()).ok().json
    assert (found["rows"], [column["name"] for column in found["columns"]]) == (rows, names.split())


def test_a_number_that_means_missing(mllabs):
    header = "@relation r\n@attribute x numeric\n@attribute y {u,v}\n@data\n"
    for path in write("t.csv", "x,y\n1,u\n-999,v\n"), write("t.arff", header + "1,u\n-999,v\n"):
        x, _ = mllabs("describe", path, "--missing", "-999", "--json").ok().json["columns"]
        assert (x["missing"], x["min"]) == (1, 1)


def test_wrong_options(mllabs):
    mllabs("describe", IRIS, "--separator", "ab").refused(2, "separator")
    mllabs("describe", IRIS, "--skip", 999).refused(1, "empty below")
    mllabs("evaluate", "nb", write("t.csv", "?\nx,y\n1,u\n2\n3,v\n"), "--skip", 1).refused(
        1, "line 4"
    )


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("XZ", lzma)])
@pytest.mark.parametrize("plain", [IRIS, ROOT / "input" / "tennis_train.arff"], ids=["csv", "arff"])
def test_packed_files(suffix, library, plain, monkeypatch):
    packed = library.compress(plain.read_bytes())
    path = write(f"{plain.name}.{suffix}", packed)
    assert rows_of(path) == rows_of(plain)
    monkeypatch.setattr(limits, "FILE_BYTES", 300)
    with pytest.raises(DataError, match="unpacks to more"):
        read_table(path)
    monkeypatch.setattr(limits, "FILE_BYTES", 10**6)
    with pytest.raises(DataError, match="cannot be unpacked"):
        read_table(write(path, packed[:-20]))


@pytest.mark.parametrize(("name", "encoding"), [("ru.csv", "cp1251"), ("x_1252msg.csv", "cp1252")])
def test_another_encoding_is_refused(mllabs, name, encoding):
    mllabs("evaluate", "nb", CASES / name).refused(1, "line 2", "--encoding")
    found = mllabs("evaluate", "nb", CASES / name, "--encoding", encoding, "--json").ok().json
    assert len(found["classes"]) == 2


def test_a_few_stray_bytes_are_tolerated_only_in_messages():
    clean = "\n".join(lines(CASES / "en.csv")).encode()
    with pytest.warns(Note, match="in 2 of the texts"):
        assert len(read_table(write("t.csv", clean.replace(b"came", b"\xa35", 2)))) == 100
    for old, line in (b"neg", 3), (b"label", 1):
        with pytest.raises(DataError, match=f"line {line}: .*encoding"):
            read_table(write("t.csv", clean.replace(old, b"n\xe9g", 1)))
    assert "n\ufffdg" in rows_of(write("t.csv", clean.replace(b"neg", "n\ufffdg".encode())))[1]


def test_arff_with_stray_bytes_and_doubled_commas():
    text = (
        b"% M\xfcller\n" * 9
        + b"@relation r\n@attribute x numeric % \xb5m\n@attribute c {a,,b}\n@data\n"
    )
    table = read_table(write("t.arff", text + b"1, ,a % \xe9\n?,,b,\n{0 2,,1 b}\n"))
    assert (len(table), table[2], table.columns[1].declared) == (3, [2, "b"], ["a", "b"])
    with pytest.raises(DataError, match=r"line 12: .*encoding"):
        read_table(write("t.arff", text.replace(b"{a,", b"{\xe9,") + b"1,b\n"))


@pytest.mark.parametrize(
    ("text", "shape"),
    [
        ("0,1,2,3\n1,0,3,1\n2,2,0,0\n", (2, 4)),
        (",0,1,2\n0,1,0,1\n1,2,2,0\n", (2, 4)),
        ("# a b y\n1.5 2 0\n2.5 3 1\n", (2, 3)),
        ("a y\n73 1.5 p\n73.1 1.5 p\n9 2.5 q\n", (3, 3)),
    ],
)
def test_headers_by_pandas_numpy_and_r(text, shape):
    table = read_table(write("t.txt", text))
    assert table.named and table.shape == shape


def test_a_doubtful_separator_is_told(mllabs):
    assert "--separator" in mllabs("describe", write("t.csv", "4,b;d,q\n5,a;c,p\n")).err


def test_describe_reads_on_after_an_open_quote(mllabs):
    write("t.csv", 'x,c,y\n1,a,p\n2,"b,q\n3,a,p\n4,b,q\noops,a,p\n')
    found = mllabs("describe", "t.csv", "--json").json
    assert found["rows"] == 4 and [problem[:6] for problem in found["problems"]] == [
        "line 3",
        "line 6",
    ]
