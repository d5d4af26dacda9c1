"""mllabs grade with an assignment file, on mock exports of the four course sites."""

import csv
import io
import json
import os
import zipfile
from pathlib import Path

import pytest

from collection import PROGRAMS
from helpers import ROOT, load_json, write, written_files
from mllabs.support import limits

RIGHT = (ROOT / "outputNB" / "zoo.labels").read_text()
WRONG = "6\n" + RIGHT.partition("\n")[2]
PROGRAM = (PROGRAMS / "NB" / "flat" / "run_NB.py").read_text()
LABELS = '[[part]]\nlab = "NB zoo"\npoints = 2\n'
CHECK = '[[part]]\ncheck = "NB"\npoints = 8\n'
METADATA = """---
submission_11:
  :submitters:
  - :name: Ada A
    :sid: '007'
    :email: a@example.org
  - :name: "Zo\\xEB B"
    :sid: 8
    :email: b@example.org
  :results:
    output: ":name: not a student"
submission_12:
  :submitters:
  - {":name": Cy C, ":sid": , ":email": c@example.org}
submission_13:
  :submitters:
  - :name: Di D
    :sid: '10'
"""

pytestmark = pytest.mark.usefixtures("samples")


def zipped(files, method=zipfile.ZIP_DEFLATED):
    """A name may come with its year."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for key, content in files.items():
            name, year = key if isinstance(key, tuple) else (key, 2020)
            archive.writestr(zipfile.ZipInfo(name, (year, 1, 1, 0, 0, 0)), content, method)
    return buffer.getvalue()


NESTED = zipped({"hw/outputNB/zoo.labels": RIGHT, "__MACOSX/hw/outputNB/._zoo.labels": "\0"})
EXPORTS = {
    "canvas": (
        {
            "smith_ada_101_9001_zoo.labels": RIGHT,
            "de_la_cruz_bo_LATE_102_9002_zoo.labels": WRONG,
            "de_la_cruz_bo_LATE_102_9007_zoo-1.labels": RIGHT,
            "cy_103_9003_hw_2_3_final.zip": NESTED,
            "di_104_9004_hw.zip": NESTED[:50],
            "ed_105_9005_zoo-10.labels": WRONG,
            "ed_105_9004_zoo-9.labels": RIGHT,
            "anon_x7Yq_9006_LATE_notes.txt": "",
        },
        {
            "101": ("smith_ada", 2, False),
            "102": ("de_la_cruz_bo", 2, True),
            "103": ("cy", 2, False),
            "104": ("di", 0, False),
            "105": ("ed", 0, False),
            "x7Yq": ("anon", 0, False),
        },
    ),
    "moodle": (
        {
            "Ada A_11_assignsubmission_file_/zoo.labels": RIGHT,
            "Zoë O'B_12_assignsubmission_file/hw.zip": zipped({"inner.ZIP": NESTED}),
            "Cy C_13_assignsubmission_onlinetext_/onlinetext.html": "",
            "Ada A_14_assignsubmission_file/zoo.labels": RIGHT,
            "Ada A_14_assignsubmission_file/zoo (1).labels": WRONG,
        },
        {
            "11": ("Ada A", 2, False),
            "12": ("Zoë O'B", 2, False),
            "13": ("Cy C", 0, False),
            "14": ("Ada A", 0, False),
        },
    ),
    "gradescope": (
        {
            "assignment_5_export/submission_metadata.yml": METADATA,
            "assignment_5_export/submission_11/hw.zip": NESTED,
            "assignment_5_export/submission_12/zoo.labels": WRONG,
        },
        {
            "007": ("Ada A", 2, False),
            "8": ("Zoë B", 2, False),
            "c@example.org": ("Cy C", 0, False),
            "10": ("Di D", 0, False),
        },
    ),
    "classroom": (
        {
            "lab-4-submissions/lab-4-ada-a/outputNB/zoo.labels": RIGHT,
            "lab-4-submissions/lab-4-ada-b/outputLR/zoo.labels": RIGHT,
            "lab-4-submissions/lab-4-ada-c/.git/HEAD": "",
        },
        {"ada-a": ("ada-a", 2, False), "ada-b": ("ada-b", 0, False), "ada-c": ("ada-c", 0, False)},
    ),
}


@pytest.fixture
def grade(mllabs):
    def run(assignment, *options):
        return mllabs("grade", write("a.toml", assignment), *options)

    return run


def one_student(grade, files):
    export = write("export.zip", zipped({"good_1_1_zoo.labels": RIGHT} | files))
    good, student = grade(LABELS, "--class", export, "--json").json["submissions"]
    assert good["score"] == 2
    return student


@pytest.mark.parametrize("is_zipped", [True, False])
@pytest.mark.parametrize("site", EXPORTS)
def test_each_sites_export(grade, site, is_zipped):
    files, expected = EXPORTS[site]
    export = write("export.zip", zipped(files | {"__MACOSX/._x": "", ".DS_Store": ""}))
    if not is_zipped:
        zipfile.ZipFile(export).extractall(export := "export")
    outcome = grade(LABELS, "--class", export, "--json", "--csv", "g.csv", "--feedback", "notes")
    found = {s["id"]: (s["name"], s["score"], s["late"]) for s in outcome.json["submissions"]}
    assert found == expected and outcome.status == 1 and "notes" not in outcome.json
    with open("g.csv", newline="", encoding="utf-8") as file:
        rows = {
            r["id"]: (r["name"], int(r["score"]), r["late"] == "true") for r in csv.DictReader(file)
        }
    assert rows == expected and len(os.listdir("notes")) == len(expected)


@pytest.mark.parametrize(
    ("files", "score"),
    [
        ({"s_2_5_zoo.labels": WRONG, "s_2_6_zoo-1.labels": RIGHT}, 2),
        ({"s_2_5_zoo.labels": WRONG, "s_2_6_zoo (1)-1.labels": RIGHT}, 2),
        ({"s_2_5_a.zip": zipped({"zoo (1).labels": RIGHT, "zoo.labels": WRONG})}, 2),
        ({"s_2_5_zoo.labels": RIGHT, "s_2_6_hw.zip": zipped({"zoo.labels": WRONG})}, 0),
        ({"s_2_5_a.zip": zipped({"outputNB/zoo.labels": WRONG}), "s_2_6_b.zip": NESTED}, 2),
        ({"s_2_5_a.zip": zipped({("a/zoo.labels", 2021): RIGHT, "b/zoo.labels": WRONG})}, 2),
        ({"s_2_5_a.zip": zipped({("zoo.labels", 2021): RIGHT, "./zoo.labels": WRONG})}, 2),
    ],
)
def test_the_later_version_is_graded_and_that_is_said(grade, files, score):
    student = one_student(grade, files)
    assert student["score"] == score and "the later is graded" in student["notes"][0]


def test_versions_that_cannot_be_ordered_are_not_picked_from(grade):
    student = one_student(
        grade, {"s_2_5_a.zip": zipped({"a/zoo.labels": RIGHT, "b/zoo.labels": WRONG})}
    )
    assert student["score"] == 0 and "none is known to be later" in student["files"][0]["message"]


@pytest.mark.parametrize(
    ("archive", "cause"),
    [
        (zipped({"../../../escaped.labels": "x", "zoo.labels": RIGHT}), "points outside"),
        (zipped({"..\\..\\escaped.labels": "x"}), "points outside"),
        (zipped({"/escaped.labels": "x"}), "points outside"),
        (zipped({"zoo.labels": "0" * 60_000}), "above the limit"),
        (zipped({f"{n}.labels": "0" * 9000 for n in range(20)}), "above the limit"),
        (zipped({f"{n}.labels": "" for n in range(60)}), "above the limit"),
        (zipped({"a.zip": zipped({"b.zip": zipped({"c.zip": NESTED})})}), "nested only 3"),
        (zipped({"zoo.labels": RIGHT}, zipfile.ZIP_BZIP2), "kind of compression"),
        (zipped({"zoo.labels": RIGHT}, zipfile.ZIP_STORED).replace(b"0\n0", b"1\n0"), "CRC"),
        (zipped({"a.labels": "", "a.labels/zoo.labels": RIGHT}), "is left out"),
        (b"not a zip", "cannot be read"),
    ],
    ids=range(11),
)
def test_a_bad_archive_fails_its_student_alone(grade, monkeypatch, tmp_path, archive, cause):
    for name, value in (
        ("SUBMISSION_BYTES", 50_000),
        ("UNPACKED_BYTES", 100_000),
        ("UNPACKED_FILES", 50),
    ):
        monkeypatch.setattr(limits, name, value)
    monkeypatch.setattr("tempfile.tempdir", str(write("deep/er/still/x", "").parent.resolve()))
    student = one_student(grade, {"s_2_5_hw.zip": archive})
    assert student["score"] == 0 and cause in " ".join(student["notes"])
    assert not list(tmp_path.rglob("escaped*"))


def test_a_check_part_needs_run_and_records_its_seed(grade):
    write("class/good/run_NB.py", PROGRAM)
    write("class/good/outputNB/zoo.labels", RIGHT)
    write(
        "class/bad/hw.zip", zipped({"hw/run_NB.py": PROGRAM.replace("matches + 1", "matches + 2")})
    )
    grade(LABELS + CHECK, "--class", "class").refused(2, "--run", "container")
    call = LABELS + CHECK, "--class", "class", "--run", "--json", "--feedback", "notes"
    first, second = grade(*call).json, grade(*call).json
    assert [(s["id"], s["score"], s["max_score"]) for s in first["submissions"]] == [
        ("bad", 0, 10),
        ("good", 10, 10),
    ]
    assert first["seed"] != second["seed"] and grade(*call, "--seed", first["seed"]).json == first
    feedback = Path("notes/bad.txt").read_text()
    assert "The right answer is" in feedback and "numerator adds 2" in feedback
    assert str(first["seed"]) not in feedback


@pytest.mark.parametrize(
    ("lab", "style", "file"), [("NB", "flat", "run_NB.py"), ("kmeans", "loops", "kmeans.py")]
)
def test_the_later_program_is_checked_and_that_is_said(grade, lab, style, file):
    right, wrong = (
        (PROGRAMS / lab / style / file).read_text(),
        "def cluster_points(X, mu): return 1",
    )
    files = {f"a_1_1_{file}": wrong, "a_1_2_hw.zip": zipped({file: right})}
    files["b_2_3_hw.zip"] = zipped({f"draft/{file}": wrong, (f"final/{file}", 2021): right})
    outcome = grade(
        CHECK.replace("NB", lab), "--class", write("e.zip", zipped(files)), "--run", "--json"
    ).ok()
    assert all("the later is checked" in s["notes"][0] for s in outcome.json["submissions"])


def test_partial_credit(grade, mllabs):
    mllabs("lab", "kmeans").ok()
    answer = load_json("kmeans.json")
    answer["mu"]["blob_K=2"][0][0] += 1
    write("s/kmeans.json", json.dumps(answer))
    write("s/zoo.labels", WRONG)
    write("s/numpy_primer.py", "def mean_squared_error(a, b): return ((a - b) ** 2).mean()")
    parts = """
[[part]]
lab = "NB zoo"
points = 35
partial = "rows"
[[part]]
lab = "kmeans"
points = 6
partial = "runs"
[[part]]
check = "descent"
points = 3
partial = true
[[part]]
name = "loosely"
key = "kmeans.json"
tolerance = 2
[[part]]
name = "mostly"
lab = "NB zoo"
agreement = 0.9
"""
    (student,) = grade(parts, "s", "--run", "--json").json["submissions"]
    assert [part["score"] for part in student["files"]] == [34, 5, 1, 1, 1]


def test_students_do_not_see_the_key(grade):
    write("key.json", "[31.4159, 2]")
    write("s/key.json", "[1, 2]")
    write("s/zoo.labels", WRONG)
    parts = f'{LABELS}visibility = "after_due_date"\n[[part]]\nkey = "key.json"\n'
    call = "s", "--feedback", "notes", "--gradescope", "r.json", "--csv", "g.csv"
    assert "31.4159" in grade(parts, *call).out
    seen = "".join(Path(name).read_text() for name in ("notes/s.txt", "r.json", "g.csv"))
    assert "34 of 35" in seen and not any(word in seen for word in ("31.4", "expected", "row 1"))
    assert [t["visibility"] for t in load_json("r.json")["tests"]] == ["after_due_date", "visible"]
    grade(parts + "reveal = true", *call)
    assert "31.4159" in Path("notes/s.txt").read_text()
    grade(parts + 'reveal = true\nvisibility = "hidden"', *call)
    assert "31.4159" not in Path("notes/s.txt").read_text()
    assert Path("notes/s.txt").read_text().startswith("s: 0 of 2 outside the hidden parts")


def test_names_stay_text_and_stay_apart(grade):
    names = "=cmd()", "x..", "\x1b[2J", "a b", "a_b"
    files = {f"{name}_{n}_assignsubmission_file/zoo.labels": RIGHT for n, name in enumerate(names)}
    outcome = grade(
        LABELS, "--class", write("e.zip", zipped(files)), "--csv", "g.csv", "--feedback", "notes"
    ).ok()
    assert outcome.out.replace("\n", "").isprintable() and "\n'=cmd()" in Path("g.csv").read_text()
    assert sum(name.startswith("notes/") for name in written_files()) == 5


@pytest.mark.parametrize(
    ("assignment", "phrase"),
    [
        ("[[part", "not valid TOML"),
        ("", "no [[part]]"),
        ("[part]\nlab = 'NB zoo'", "[[part]] tables"),
        ("[[part]]\npoints = 1", "a lab, a key or a check"),
        (LABELS + "pionts = 2", "'pionts' is not a setting"),
        (LABELS + "agreement = 90", "from 0 to 1"),
        (LABELS + "visibility = 'secret'", "after_due_date"),
        (LABELS + "partial = 'checks'", 'by "rows"'),
        (LABELS + LABELS, "give it a name"),
        (LABELS.replace("2", "nan"), "points must be"),
        (LABELS.replace("zoo", "absent"), "part 1"),
        ("[[part]]\nkey = 'absent.json'", "missing"),
        (CHECK + "lab = 'NB zoo'", "'lab' is not a setting"),
        (CHECK.replace("NB", "nolab"), "no lab"),
    ],
)
def test_a_wrong_assignment(grade, assignment, phrase):
    grade(assignment, write("zoo.labels", RIGHT), "--run").refused(2, phrase)


@pytest.mark.parametrize(
    "content", [b"junk", zipped({}), zipped({"submission_metadata.yml": "a: ["})]
)
def test_a_wrong_export(grade, content):
    grade(LABELS, "--class", write("export.zip", content), "--csv", "g.csv").refused(2)
    assert not Path("g.csv").exists()


@pytest.mark.parametrize(
    ("names", "ids"),
    [
        (["hw-ann/a", "hw-bo/a", "hw-cy/a", "notes_2026_01_04.txt"], ["ann", "bo", "cy"]),
        (["hw-ann/src/a", "hw-ann/docs/a"], ["ann"]),
        (["hw-ann/a", "hw-bo/a", "starter/a"], ["ann", "bo", "starter"]),
        (["hw-ann/a", "hw-bo/a", "hw-bo.zip"], ["ann", "bo"]),
        (["class/ann/a", "class/bo-b/a"], ["ann", "bo-b"]),
        ([". Singh_16_assignsubmission_file_/a", "A_17_assignsubmission_file_/a"], ["16", "17"]),
        (["_13_115_a.txt", "b_14_116_a.txt"], ["13", "14"]),
    ],
)
def test_no_student_is_lost_or_made_up(grade, names, ids):
    outcome = grade(
        LABELS, "--class", write("e.zip", zipped(dict.fromkeys(names, NESTED))), "--json"
    )
    assert [student["id"] for student in outcome.json["submissions"]] == ids


def test_a_shared_student_id_merges_no_one(grade):
    people = ("N/A", "a"), ("N/A", "b"), ("null", "c"), ("N/A", "a")
    entry = "submission_{}:\n  :submitters:\n  - :name: X\n    :sid: {}\n    :email: {}@x\n"
    metadata = "".join(entry.format(n, *person) for n, person in enumerate(people))
    export = write(
        "e.zip", zipped({"submission_metadata.yml": metadata, "submission_3/zoo.labels": RIGHT})
    )
    students = grade(LABELS, "--class", export, "--json").json["submissions"]
    assert [(s["id"], s["score"]) for s in students] == [("N/A", 2), ("N/A", 0), ("c@x", 0)]


def test_likely_slips_of_the_grader_get_a_note(grade):
    assert "--class" in grade(LABELS, write("e.zip", zipped(EXPORTS["canvas"][0]))).err
    assert "--class" not in grade(LABELS, write("hw.zip", NESTED)).ok().err
    assert "use a check" in grade(LABELS + "agreement = 0.9", "hw.zip").err
    assert "there is 'zoo.labels.txt'" in grade(LABELS, write("s/zoo.labels.txt", RIGHT).parent).out


def test_the_gradebook_names_a_crash(mllabs):
    write("a.toml", '[[part]]\ncheck = "NB"')
    write("class/s1/run_NB.py", "import forgotten_upload")
    mllabs("grade", "a.toml", "--class", "class", "--run", "--csv", "g.csv")
    assert "It crashes with ModuleNotFoundError" in Path("g.csv").read_text()
