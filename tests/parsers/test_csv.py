"""Delimited files as people save them."""

import csv
import io
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import write
from mllabs import DataError, Note, readCSV
from mllabs.parsers.csv import rows as row_reader
from mllabs.parsers.formats import read_table
from mllabs.parsers.messages import read_messages
from mllabs.parsers.reading import Reading
from mllabs.support import limits

ROWS = [[1.5, "NA", 1200.0], [-2.25, "None", 30.0], [3.0, "NA", 41.0], [0.5, "EU", 7.0]]
LABELS = ["yes", "no", "yes", "no"]
CLEAN = "size,region,cost,label\n1.5,NA,1200,yes\n-2.25,None,30,no\n3,NA,41,yes\n0.5,EU,7,no\n"
BODY = CLEAN.partition("\n")[2]


def each_line(change, text=CLEAN):
    return "".join(change(number, line) + "\n" for number, line in enumerate(text.splitlines()))


FORMS = {
    "clean": CLEAN,
    "no header": BODY,
    "byte-order mark": "\ufeff" + CLEAN,
    "byte-order mark, no header": "\ufeff" + BODY,
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no final line end": CLEAN.rstrip(),
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "decimal commas, no header": BODY.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "quotes": each_line(lambda _, line: '"' + line.replace(",", '","') + '"'),
    "padded quotes": each_line(lambda _, line: '"' + line.replace(",", '" , "') + '"'),
    "padding": CLEAN.replace(",", " ,\xa0").replace("\n", " \n"),
    "empty rows": "\n,,,\n" + CLEAN.replace("yes\n", "yes\n\n,,,\n  \n"),
    "empty columns": each_line(lambda _, line: "," + line.replace(",", ",,", 1) + ",,"),
    "trailing separator": each_line(lambda number, line: line + "," * bool(number)),
    "title": "Survey\nExported 2024, by hand\n\n" + CLEAN,
    "padded title": "Survey,,,\n,,,\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "pandas index": each_line(lambda number, line: f"{number - 1 if number else ''},{line}"),
    "pandas names": "0,1,2,label\n" + BODY,
    "R row names": each_line(lambda number, line: f'"{number}",{line}' if number else line),
    "totals": CLEAN + "Total,,1278,\n",
    "label case": CLEAN.replace("41,yes", "41, YES "),
    "formatted numbers": CLEAN.replace("1200", '"$1,200.00"')
    .replace("-2.25", "(2.25)")
    .replace("0.5", "50%"),
}


@pytest.fixture(params=["csv", "pyarrow"])
def tokenizer(request, monkeypatch):
    if request.param == "pyarrow":
        monkeypatch.setattr(row_reader, "BULK_CELLS", 0)


@pytest.mark.parametrize("form", FORMS)
def test_every_form_reads_as_the_clean_one(form, tokenizer):
    X, y = readCSV(write("t.CSV", FORMS[form]))
    assert (list(X), y.tolist()) == (ROWS, LABELS)


@pytest.mark.parametrize("mark", ["", "?", " ? ", "NA", "N/A", "n/a", "NaN", "nan"])
def test_missing_numbers(mark, tokenizer):
    X, _ = readCSV(write("t.csv", CLEAN.replace("30", mark)))
    np.testing.assert_equal([row[2] for row in X], [1200, np.nan, 41, 7])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("30", "thirty"), "line 3: 'thirty' in column 'cost' is not a number"),
        ("\n" + CLEAN.replace("41", "4_1"), "line 5: '4_1' in column 'cost'"),
        (BODY.replace("1200", "12OO"), "line 1: '12OO' in column 'column3'"),
        (CLEAN.replace("30", "inf"), "line 3: 'inf'"),
        (CLEAN.replace("30", "1e999"), "line 3: '1e999' in column 'cost' is beyond"),
        ('a,b\n"1,200",x\n30,y\n', "line 2: '1,200' in column 'a' may have a decimal mark"),
        ("a;b;c\n1.200;1,5;x\n30;2,5;y\n", "line 2: '1.200' in column 'a' may have a decimal mark"),
        (CLEAN.replace("30,", ""), "line 3: the row has 3 cells"),
        (CLEAN.replace("30,", "30,1,"), "line 3: the row has 5 cells"),
        (CLEAN.replace("None", '"None'), "line 3: a quote"),
        (CLEAN.replace("EU", "É").encode("cp1252"), "line 5: the text is not UTF-8.*encoding="),
        (CLEAN.encode("utf-16"), "UTF-16.*encoding="),
        ("a,b\n" + "x,p\ny,q\n" * 150 + "a,b\ny,q\n", "line 302: the header is repeated"),
        ("a,b\n1,0\n2,1\n3,0\n4,1\n5,oops\n", "line 6: 'oops' in column 'b' is not a number"),
        ("a,b\n" + "".join(f"{n},{n / 7}\n" for n in range(30)), "'b' is continuous"),
        ("a,b,c\n", "no row of data"),
        (" \n", "empty"),
        ("a\n1\n2\n", "no feature column"),
    ],
)
def test_faults_are_named(text, message, tokenizer):
    with pytest.raises(DataError, match=message):
        list(readCSV(write("t.csv", text))[0])


def test_other_encodings_on_request():
    for encoding in "cp1252", "utf-16":
        assert (
            readCSV(write("t.csv", CLEAN.replace("EU", "É").encode(encoding)), encoding)[0][3][1]
            == "É"
        )


def test_merged_spellings_and_assumed_headers_are_told():
    with pytest.warns(Note, match="'YES' is read as 'yes'"):
        readCSV(write("t.csv", FORMS["label case"]))
    words = "sun,no\nrain,yes\nsun,no\nrain,yes\n"
    for text, reading in (words, "data"), ("sky,play\n" + words, "a header"):
        with pytest.warns(Note, match=f"assumed that line 1 .* is {reading}"):
            assert len(readCSV(write("t.csv", text))[1]) == 4
    assert len(readCSV(write("t.csv", words), header=True)[1]) == 3


def test_a_line_above_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "LINE_CHARACTERS", 30)
    with pytest.raises(DataError, match="line 3: the line is above the limit"):
        readCSV(write("t.csv", CLEAN.replace("None", "x" * 30)))


MESSAGES = [
    '"Hi, she said and left',
    "win a prize; call now, free",
    'so it ends here"',
    "?",
    "see you at noon",
]


@pytest.mark.parametrize("form", ["tabs", "quoted", "spilled", "label last"])
def test_messages_stay_whole(form):
    rows = list(zip(["ham", "spam", "ham", "ham", "ham"], MESSAGES, strict=True))
    quoted = io.StringIO()
    csv.writer(quoted).writerows([row[::-1] for row in rows] if form == "label last" else rows)
    text = {
        "tabs": "".join(f"{label}\t{message}\n" for label, message in rows),
        "spilled": "v1,v2,,\n"
        + quoted.getvalue().replace(
            '"win a prize; call now, free"', "win a prize; call now, free,"
        ),
    }.get(form, quoted.getvalue())
    messages = read_messages(
        write("m", text.encode() + (b"" if form != "tabs" else b"spam\tonly \xa35 a week\n"))
    )
    assert messages.texts[:5] == MESSAGES and messages.labels[:5].tolist() == [0, 1, 0, 0, 0]


words = st.text("ab ,;\"\n'é", min_size=1, max_size=6).map(lambda text: f"x{text}x")
finite = st.floats(-1e99, 1e99)


@given(st.lists(st.tuples(finite, words, finite), min_size=1, max_size=8), st.sampled_from(",;\t"))
def test_whatever_the_csv_module_writes_comes_back(rows, separator):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("p", "q", "r"), (0.5, "x", 0.5), *rows])
    assert list(read_table(write("t.csv", text.getvalue())))[1:] == [list(row) for row in rows]


@given(
    st.lists(
        st.lists(
            st.sampled_from(
                [
                    "1",
                    "-2.5",
                    "",
                    " ",
                    "?",
                    "NA",
                    " 3 ",
                    "x",
                    '"a,b"',
                    '"4"',
                    ' "q"',
                    '"',
                    "1,5",
                    "1e5",
                    "+.5",
                    "é\xa0",
                ]
            ),
            min_size=3,
            max_size=3,
        ),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t"),
)
def test_both_tokenizers_agree(rows, separator):
    path, outcomes = write("t.csv", "\n".join(map(separator.join, [list("abc"), *rows]))), []
    for threshold in 0, 10**9:
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(row_reader, "BULK_CELLS", threshold)
            try:
                outcomes.append(repr(list(read_table(path, Reading(header=True)))))
            except DataError as error:
                outcomes.append(str(error))
    assert outcomes[0] == outcomes[1]


@given(st.text('12.,;"\t\n a?', max_size=60))
def test_any_text_gives_whole_rows_or_a_message(text):
    with suppress(DataError):
        table = read_table(Path(write("t.csv", text)))
        assert np.shape(list(table)) == table.shape
