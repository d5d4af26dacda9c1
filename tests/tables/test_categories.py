"""Which spellings are one category."""

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ROOT, lines, write
from mllabs import NaiveBayes
from mllabs.tables.matching import category_keys, positions_among

CASES = ROOT / "tests" / "cases" / "files"


def labelled(spellings, name="t.csv"):
    """Each spelling is the label of three rows, at an x of its own."""
    rows = [f"{10 * k + n / 10},{label}" for n in range(3) for k, label in enumerate(spellings)]
    return write(name, "\n".join(["x,kind", *rows]))


@pytest.mark.parametrize(
    ("spellings", "classes"),
    [
        ("Spam|SPAM|spam |ham", 2),
        ("yes|no|No|NO", 2),
        ("Y|y|N|n", 2),
        ("1|1.0|+1|1.000e+00|0|-0.0", 2),
        ("New York|new  york|NEW YORK|Rome", 2),
        ("ｓｐａｍ|spam|１|1", 2),
        ("HAYIR|hayır|İYİ|iyi", 2),
        ("été|e\u0301te\u0301|hiver", 2),
        (">50K|>50K.|<=50K", 2),
        ("AA|Aa|aa", 3),
        ("AA|Aa|aa|unknown", 4),
        ("AABB|AaBb|aabb", 3),
        ("A|a|B|b", 4),
        ("kır|kir|sık", 3),
        ("mW|MW|watt", 3),
        ("Mbps|MBps", 2),
        ("3.1|3.10|3.9", 3),
        ("042|0042|42", 3),
        ("250|250.0|250.00|250.01", 4),
        ("1E5|100000", 2),
        ("m²|m2", 2),
    ],
)
def test_classes(mllabs, spellings, classes):
    written = spellings.split("|")
    outcome = mllabs("evaluate", "nb", labelled(written), "--json").ok()
    assert len(outcome.json["classes"]) == classes
    assert "--type 'kind=" in outcome.err or spellings == "m²|m2"
    exact = mllabs("evaluate", "nb", "t.csv", "--type", "kind=categorical", "--json").ok().json
    assert sorted(exact["classes"]) == sorted(map(str.strip, written))


def test_the_cases(mllabs):
    gene = mllabs("describe", CASES / "geno.csv", "--json").json["columns"][0]
    assert set(gene["top"]) == {"AA", "Aa", "aa"}
    assert mllabs("evaluate", "nb", CASES / "geno.csv", "--json").json["accuracy"] == 1
    versions = mllabs("evaluate", "nb", CASES / "lab_ver.csv", "--json").json
    assert (versions["classes"], versions["accuracy"]) == (["3.1", "3.10", "3.9"], 1)


@pytest.mark.parametrize(
    ("spellings", "kind"), [("A|a|B|b", "caseless"), ("0.5|0.50|2", "numeric")]
)
def test_a_type_merges_codes_in_the_test_file_too(mllabs, spellings, kind):
    labelled(spellings.split("|"))
    call = "evaluate", "nb", "t.csv", "--test", "t.csv", "--type", f"kind={kind}", "--json"
    assert len(mllabs(*call).ok().json["classes"]) == 2


@pytest.mark.parametrize(
    ("kind", "cells", "labels"), [("categorical", "Red RED", "p q"), ("caseless", "A a b", "p p q")]
)
def test_a_saved_model_keeps_its_columns_types(mllabs, kind, cells, labels):
    rows = [f"{c},{y}\n" for c, y in zip(cells.split(), labels.split(), strict=True)]
    write("t.csv", "c,y\n" + "".join(rows * 3) + "z,q\n" * 9)
    mllabs("train", "nb", "t.csv", "--type", f"c={kind}", "-o", "m").ok()
    assert mllabs("predict", "m", "t.csv").out.split()[: len(rows)] == labels.split()


def test_python_takes_cells_as_written():
    frame = pd.DataFrame({"c": ["Spam", "SPAM", "3.1x", "3.1X"]})
    assert NaiveBayes().fit(frame, [0, 1, 2, 3]).predict(frame).tolist() == [0, 1, 2, 3]


def test_a_new_files_codes(mllabs):
    write("t.csv", "sex,gene,y\n" + "M,AA,p\nF,Aa,q\n" * 3)
    mllabs("train", "nb", "t.csv", "-o", "m").ok()
    outcome = mllabs("predict", "m", write("n.csv", "sex,gene\nm,?\n?,aa\n"), "--proba").ok()
    assert outcome.out == "p\tp=0.800000\tq=0.200000\np\tp=0.500000\tq=0.500000\n"
    assert "'m' is read as 'M'" in outcome.err and "no value of 'gene'" in outcome.err


@given(st.lists(st.text("aAbB01. ", min_size=1, max_size=4), unique=True), st.randoms())
def test_order_changes_no_match(texts, random):
    shuffled = random.sample(texts, len(texts))
    keys = dict(zip(texts, category_keys(texts), strict=True))
    assert category_keys(shuffled) == [keys[text] for text in shuffled]
    assert [shuffled[code] for code in positions_among(texts, shuffled)] == texts


def test_labels_print_as_written_but_for_control_characters(mllabs):
    mllabs("train", "nb", CASES / "quoted_label.csv", "-o", "m").ok()
    expected = [line.split(",")[1] for line in lines(CASES / "quoted_label.csv")]
    assert mllabs("predict", "m", CASES / "quoted_label.csv").out.splitlines() == expected
    labelled(["a\tb", "\x1b[31mred", "می\u200cشود", "10\xa0kg"])
    mllabs("train", "nb", "t.csv", "-o", "m").ok()
    printed = mllabs("predict", "m", "t.csv").out.splitlines()[:4]
    assert printed == ["a\\tb", "\\x1b[31mred", "می\u200cشود", "10\xa0kg"]
