"""mllabs grade, apart from diagnosis."""

import csv
import json
import os
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ROOT, load_json, write
from mllabs.grading.json_files import first_difference
from mllabs.grading.mistakes import nb
from mllabs.support import limits

KEY = "0\n1\n1\n0\n1\n"
CLUSTERS = {
    "mu": {"run": [[0.0, 1.0], [5.0, 5.0], [9.0, 0.0]]},
    "cov": {"run": [[1, 0, 0, 1], [2, 0, 0, 2], [3, 0, 0, 3]]},
    "clusters": {"run": {"1": [[0, 0], [0, 2]], "2": [[5, 5]], "3": [[9, 0]]}},
}


@pytest.fixture
def grade(mllabs):
    def run(key, submitted, *options, suffix=".labels"):
        outcome = mllabs(
            "grade",
            write("key" + suffix, key),
            write("mine" + suffix, submitted),
            "--json",
            *options,
        )
        (verdict,) = outcome.json["submissions"][0]["files"]
        assert outcome.status == (not verdict["passed"])
        return verdict

    return run


@pytest.mark.parametrize(
    "text",
    [
        KEY.replace("\n", "\r\n"),
        KEY.replace("\n", "\r\r\n"),
        KEY.replace("\n", "\r\n").encode("utf-16"),
        ("\ufeff" + KEY.replace("\n", "\r\r\n")).encode("utf-16-be"),
        "\ufeff" + KEY + "\n \n",
        KEY.replace("\n", ".0\r"),
        KEY.replace("\n", ".000000000000000000e+00 \n"),
    ],
)
def test_labels_compare_as_values(grade, text):
    assert grade(KEY, text)["passed"]


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        (
            "0\n1\n0\n0\n1\n",
            ["4 of 5 labels agree (80.0%)", "row 3: expected '1', found '0'", " 1|  1  2"],
        ),
        (KEY + "1\n", ["wrong length: 6 labels, where the key has 5"]),
        ("0\n\n1\n1\n0\n1\n", ["wrong length"]),
        (KEY.replace("0", "-1"), ["consistent renaming", "'-1' for '0'"]),
        ("\n", ["empty"]),
        ("é".encode("latin-1"), ["not UTF-8"]),
    ],
)
def test_label_mismatches_are_explained(grade, text, phrases):
    verdict = grade(KEY, text)
    assert not verdict["passed"] and all(phrase in verdict["message"] for phrase in phrases)


def test_accents_may_be_composed_otherwise(grade):
    assert grade("caf\u00e9\n", "cafe\u0301\n")["passed"]
    assert grade('{"caf\u00e9": 1}', '{"cafe\u0301": 1}'.encode("utf-16"), suffix=".json")["passed"]
    assert not grade("caf\u00e9\n", "cafe\n")["passed"]


@pytest.mark.parametrize(("one", "other"), [("3.1", "3.10"), ("042", "0042"), ("1e3", "1000")])
def test_labels_that_the_key_keeps_apart_stay_apart(grade, one, other):
    key = f"{one}\n{other}\n7\n"
    assert grade(key, key.replace("7", "7.0"))["passed"]
    assert not grade(key, f"{other}\n{one}\n7\n")["passed"]
    assert not grade(key, f"{one}\n{one}\n7\n")["passed"]


def test_min_agreement(grade):
    assert [grade(KEY, "0\n1\n0\n0\n1\n", "--min-agreement", a)["passed"] for a in (0.8, 0.81)] == [
        True,
        False,
    ]
    assert not grade(KEY, KEY.replace("0", "-1"), "--min-agreement", 0.5)["passed"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"b": true, "a": [1.0000001, 99]}', "matches"),
        ('{"a": [1, 99.00001], "b": true}', "$.a[1]: expected 99, found 99.00001"),
        ('{"a": [1, NaN], "b": true}', "$.a[1]: expected 99, found nan"),
        ('{"a": [true, 99], "b": true}', "$.a[0]: expected 1, found true or false"),
        ('{"a": [1, 1' + "0" * 400 + '], "b": true}', "found a huge number"),
        ('{"a": [1], "b": true}', "$.a: expected 2 items, found 1"),
        ('{"a": [1, 99]}', "$.b is missing"),
        ("[" * 100_000, "nests too deeply"),
        ("{", "not valid JSON"),
    ],
    ids=range(9),
)
def test_json(grade, text, message):
    verdict = grade('{"a": [1, 99], "b": true}', text, suffix=".json")
    assert message in verdict["message"] and verdict["passed"] == (message == "matches")


def test_large_numbers_may_differ_in_their_last_bits(grade):
    key = "[2513968505780.9893, 1000000000000000]"
    assert grade(key, "[2513968505780.9917, 1000000000000000]", suffix=".json")["passed"]
    assert not grade(key, "[2513968505790.0, 1000000000000000]", suffix=".json")["passed"]
    assert not grade(key, "[2513968505780.9893, 1000000000000001]", suffix=".json")["passed"]


def test_a_json_mismatch_says_how_much_is_right(grade):
    key = {"mu": {"a": [[0, 1], [2, 3]], "b": [[4, 5]], "c": [[6, 7]]}}
    found = {"mu": {"a": [[2, 3], [0, 1]], "b": [[4, 9]]}}
    message = grade(json.dumps(key), json.dumps(found), suffix=".json")["message"]
    assert message == "$.mu.c is missing\n5 of 8 values agree, and 1 of 3 runs"


@given(
    st.permutations(range(3)),
    st.permutations(range(3)),
    st.sampled_from(["cov", "clusters"]),
    st.integers(0, 1),
)
def test_only_a_consistent_renumbering_matches(order, other, part, first):
    def renumbered(name, order):
        entries = CLUSTERS[name]["run"]
        if name != "clusters":
            return {"run": [entries[k] for k in order]}
        return {"run": {str(first + n): entries[str(k + 1)][::-1] for n, k in enumerate(order)}}

    submitted = {name: renumbered(name, other if name == part else order) for name in CLUSTERS}
    assert (first_difference(CLUSTERS, submitted, 1e-6) is None) == (order == other)


values = st.recursive(
    st.none() | st.floats() | st.integers(),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["1", "2", "3", "run"]), inner)
    ),
    max_leaves=9,
)


@given(st.sampled_from(list(CLUSTERS)), values)
def test_any_wrong_part_is_a_difference(part, value):
    assert first_difference(CLUSTERS, CLUSTERS | {part: {"run": value}}, 1e-6).startswith("$.")


@pytest.mark.skipif(os.name != "posix", reason="needs links and any file name")
def test_a_class_with_bad_submissions(mllabs, monkeypatch):
    monkeypatch.setattr(limits, "SUBMISSION_BYTES", 1000)
    write("key/a.labels", KEY)
    students = {
        "good": KEY,
        "=cmd()": "\x1b[2J\n\x9b1\n\u202e\n0\n1\n",
        "huge": KEY * 200,
        "\x1b[31m": b"\xff\xff\xff",
    }
    for name, content in students.items():
        write(f"class/{name}/outputNB/a.labels", content)
    write("class/none/run.py", "open('ran', 'w')")
    Path("class/link").mkdir()
    Path("class/link/a.labels").symlink_to(Path("key/a.labels").resolve())
    folders = [f"class/{name}" for name in [*students, "none", "link", "absent"]]
    outcome = mllabs("grade", "key", *folders, "--csv", "g.csv", "--gradescope", "r.json")
    assert (
        outcome.status == 1
        and "1 of 7 submissions pass" in outcome.out
        and not Path("ran").exists()
    )
    assert (outcome.out + outcome.err).replace("\n", "").isprintable()
    with open("g.csv", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["submission"] for row in rows[:2]] == ["good", "'=cmd()"]
    for row, reason in zip(
        rows, ["", "agree", "limit", "UTF-8", "missing", "link", "missing"], strict=True
    ):
        assert reason in row["reasons"] and row["result"] == ("FAIL" if reason else "pass")
    assert load_json("r.json")["tests"][0] == {
        "name": "good: a.labels",
        "score": 1,
        "max_score": 1,
        "status": "passed",
        "output": "matches",
        "output_format": "text",
    }


@pytest.mark.parametrize(
    "call",
    [
        "absent mine.json",
        "bad.json mine.json",
        "mine.json",
        "mine.json mine.json --lab NB",
        "mine.json mine.json --lab nolab",
        "mine.json mine.json --min-agreement 90",
    ],
)
def test_gradescope_gets_results_even_when_grading_fails(mllabs, call):
    write("bad.json", "{")
    write("mine.json", "[1]")
    mllabs("grade", *call.split(), "--gradescope", "results/results.json").refused(2)
    assert [test["status"] for test in load_json("results/results.json")["tests"]] == ["failed"]


def test_a_key_that_the_lab_does_not_reproduce_is_told(mllabs, samples):
    mllabs("lab", "spam", "mail").ok()
    write("key/nb1.json", json.dumps([value - 1 for value in load_json("nb1.json")]))
    outcome = mllabs("grade", "key", "nb1.json", "--lab", "spam mail")
    assert "does not reproduce the key's nb1.json" in outcome.err and "check the key" in outcome.out


def test_500_submissions_compute_each_variant_once(mllabs, samples, monkeypatch):
    right, calls = (ROOT / "outputNB" / "zoo.labels").read_text().split(), []
    real = nb.Recipe.terms
    monkeypatch.setattr(nb.Recipe, "terms", lambda *given: calls.append(1) or real(*given))
    for n in range(500):
        write(
            f"class/{n}/zoo.labels", "\n".join([*right[: n % 35], str(7 + n), *right[n % 35 + 1 :]])
        )
    counts = []
    for students in ["class/0"], Path("class").iterdir():
        calls.clear()
        outcome = mllabs(
            "grade", ROOT / "outputNB" / "zoo.labels", *students, "--lab", "NB zoo", "--json"
        )
        counts.append(len(calls))
    assert counts[0] == counts[1] > 10
    assert [
        "None of the usual" in s["files"][0]["message"] for s in outcome.json["submissions"]
    ] == [True] * 500


def test_a_lone_file_is_not_the_whole_key_in_a_gradebook(mllabs):
    for name in "key/a", "key/b", "key/c", "a":
        write(f"{name}.labels", KEY)
    assert "the key has 2 more" in mllabs("grade", "key", "a.labels").ok().err
    assert mllabs("grade", "key", "a.labels", "--csv", "g.csv").status == 1
    assert "a.labels,FAIL,pass,FAIL,FAIL,1,3," in Path("g.csv").read_text()


def test_the_other_labs_folder_is_not_this_answer(mllabs):
    for path in "key/outputNB", "key/outputLR", "only_lr/outputLR", "loose":
        write(f"{path}/zoo.labels", KEY)
    assert "wrong folder" in mllabs("grade", "key/outputNB/zoo.labels", "only_lr").out
    assert mllabs("grade", "key/outputLR", "key", "only_lr", "loose").status == 0
    assert mllabs("grade", "key", "loose").out.count("FAIL") == 3
