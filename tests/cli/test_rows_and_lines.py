"""A row in is a line out, and a header is never classified."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import ROOT, lines, write
from mllabs.parsers.csv import rows as row_reader

CASES = ROOT / "tests" / "cases" / "files"


@pytest.fixture
def predicted(mllabs):
    mllabs("train", "nb", CASES / "en.csv", "-o", "m").ok()
    return lambda *arguments: mllabs("predict", "m", *arguments)


def test_the_cases(predicted):
    outcome = predicted(CASES / "id_review.csv").ok()
    assert outcome.out == "pos\nneg\npos\n" and "'review' is read" in outcome.err
    assert predicted(CASES / "pandas_empty_text.csv").ok().out == "pos\n\nneg\n"
    whole = predicted(write("t.txt", "good parcel it came today"), "--proba").out
    assert predicted(CASES / "bare_one.txt", "--proba").ok().out == whole


@pytest.mark.parametrize(
    ("name", "text", "labels"),
    [
        ("t.csv", "review\nit was good\nit was bad\n", "pos neg"),
        ("t.csv", "ref,body\nA,it was good\nB,it was bad\n", "pos neg"),
        ("t.csv", "1,it was good\n2,it was bad\n", "pos neg"),
        ("t.csv", "id,text\n1,here, it was good\n2,it was bad\n", "pos neg"),
        ("t.csv", '"here, it was\ngood"\nit was bad\n""\n', "pos neg -"),
        ("t.csv", "Export,\n,\nid,text\n1,it was good\n,\n2,it was bad\n,\n", "pos - neg"),
        ("t.txt", "good\nit was bad\n", "pos neg"),
        ("t.txt", "\nit was good\n\n\nit was bad\n\n", "- pos - - neg"),
        ("t.txt", "here, it was good\nnow, it was bad\nhere, good\n", "pos neg pos"),
        ("t.txt", '"it was good\nit was bad"\n', "pos neg"),
        ("t.txt", "it was good\nit was bad\nit was good\nTotal bad\n", "pos neg pos neg"),
    ],
)
def test_messages(predicted, name, text, labels):
    printed = predicted(write(name, text)).ok().out
    assert [line or "-" for line in printed.splitlines()] == labels.split()


@pytest.mark.parametrize("header", ["remarks", "review_text", "Customer comment"])
def test_what_may_be_a_header_is_refused(predicted, header):
    write("t.csv", f"{header}\nit was very good\nit was very bad\n")
    predicted("t.csv").refused(1, header, "--header")
    assert predicted("t.csv", "--header").out == "pos\nneg\n"
    assert len(predicted("t.csv", "--no-header").out.split()) == 3


def test_two_columns_of_text_are_not_guessed_between(predicted):
    write("t.csv", "id,title,body\n1,a good thing,it was bad\n2,a bad thing,it was good\n")
    predicted("t.csv").refused(1, "no column 'text'", "'title'", "'body'")


def test_an_unknown_header_above_categories(mllabs):
    rows = "red,small,yes\nblue,big,no\nblue,small,no\nred,big,yes\n"
    write("new.csv", "hue,bulk\nred,big\n")
    mllabs("train", "nb", write("t.csv", rows), "-o", "m").ok()
    assert mllabs("predict", "m", "new.csv").ok().out == "yes\n"
    mllabs("train", "nb", write("t.csv", "colour,size,buy\n" + rows), "-o", "m").ok()
    mllabs("predict", "m", "new.csv").refused(1, "no column 'colour'")


def test_spaces_do_not_cut_a_lone_category(mllabs):
    mllabs(
        "train", "nb", write("t.csv", "city,y\n" + "New York,a\nSan Jose,b\n" * 3), "-o", "m"
    ).ok()
    assert mllabs("predict", "m", write("n.csv", "San Jose\nNew York\n")).ok().out == "b\na\n"


@pytest.mark.parametrize("bulk_from", [0, 10**9])
@settings(max_examples=25)
@given(
    st.lists(st.sampled_from([None, 0.5, 9.5]), max_size=8), st.booleans(), st.sampled_from(",;\t")
)
def test_output_pastes_beside_the_file(mllabs, monkeypatch, bulk_from, cells, header, separator):
    monkeypatch.setattr(row_reader, "BULK_CELLS", bulk_from)
    mllabs("train", "nb", write("t.csv", "x,z,y\n0,0,a\n1,1,a\n9,9,b\n10,10,b\n"), "-o", "m").ok()
    frame = pd.DataFrame({"x": (cells := [*cells, 0.5, 9.5]), "z": cells})
    frame.to_csv("new.csv", index=False, header=header, sep=separator)
    expected = [{None: "", 0.5: "a", 9.5: "b"}[cell] for cell in cells]
    assert mllabs("predict", "m", "new.csv").ok().out.splitlines() == expected
    mllabs("cluster", "kmeans", "new.csv", "-k", 2, "-o", "c").ok()
    name_of = {"": "", lines("c")[-2]: "a", lines("c")[-1]: "b"}
    assert [name_of[line] for line in lines("c")] == expected


def test_a_stray_byte_in_a_short_file(predicted):
    assert predicted(write("t.txt", b"good for \xa35\nit was bad\n")).ok().out == "pos\nneg\n"


def test_a_title_above_messages_and_a_file_without_them(predicted):
    assert predicted(write("t.csv", "Our export\n\ntext\nit was good\n")).ok().out == "pos\n"
    predicted(write("t.csv", "label\npos\nneg\n")).refused(1, "no column 'text'")
