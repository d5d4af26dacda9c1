"""The autograder's zip, unpacked and run as Gradescope does."""

import os
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

import pytest

from collection import PROGRAMS
from helpers import ROOT, load_json, write

PROGRAM = (PROGRAMS / "NB" / "flat" / "run_NB.py").read_text()
FILES = """
[[part]]
lab = "NB zoo"
points = 2
[[part]]
name = "Übung \\"1\\""
key = "../secret/answer.json"
visibility = "hidden"
[[part]]
lab = "spam mail"
"""
pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture
def build(mllabs, samples):
    """The folder that stands for /autograder, which every user can reach."""

    def unpacked(assignment):
        write("secret/answer.json", "[271828]")
        mllabs("autograder", write("course/a.toml", assignment), "-o", "a.zip").ok()
        with zipfile.ZipFile("a.zip") as archive:
            for member in archive.infolist():
                os.chmod(archive.extract(member, top / "source"), member.external_attr >> 16)
        shutil.copy(top / "source" / "run_autograder", top)
        write(top / "submission" / "zoo.labels", (ROOT / "outputNB" / "zoo.labels").read_bytes())
        write(top / "submission" / "answer.json", "[3]")
        shutil.rmtree("input")
        return top

    with tempfile.TemporaryDirectory() as name:
        (top := Path(name)).chmod(0o755)
        yield unpacked


def results(top):
    done = subprocess.run(
        f"ulimit -v {768 * 1024}; {top}/run_autograder", shell=True, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return load_json(top / "results" / "results.json")["tests"], done.stdout


def test_the_zip_holds_all_that_its_parts_need(build):
    top = build(FILES)
    assert "was stopped" in results(top)[0][0]["output"]  # as there is no Python yet
    write(top / "venv/bin/python", f'#!/bin/sh\nexec "{sys.executable}" "$@"').chmod(0o755)
    tests, _ = results(top)
    assert [(t["score"], t["max_score"]) for t in tests] == [(2, 2), (0, 1), (0, 1)]
    assert (tests[1]["name"], tests[1]["visibility"]) == ('Übung "1"', "hidden")
    assert "271828" not in str(tests) and not (top / "source/input/iris.csv").exists()


@pytest.mark.skipif(
    not ("MLLABS_DATA" in os.environ and sys.platform == "linux" and os.geteuid() == 0),
    reason="it installs packages and needs root, so it runs only with the full checks",
)
def test_both_scripts_and_the_unprivileged_user(build):
    top = build(FILES + '[[part]]\ncheck = "NB"\npoints = 8\n[[part]]\ncheck = "kmeans"\n')
    subprocess.run([top / "source" / "setup.sh"], check=True, capture_output=True)
    key, outcome = top / "source/key/2/secret/answer.json", top / "results/results.json"
    confined = f"""import os
assert os.path.exists({str(top / "source")!r}) and os.getuid()
assert not os.access({str(key)!r}, os.R_OK) and not os.access({str(outcome)!r}, os.W_OK)
"""
    write(top / "submission" / "run_NB.py", confined + PROGRAM)
    shutil.copy(PROGRAMS / "kmeans" / "loops" / "kmeans.py", top / "submission")
    tests, printed = results(top)
    assert [test["score"] for test in tests] == [2, 0, 0, 8, 1] and "seed was" in printed

    # Neither a link that is handed in nor one that the program makes shows the key.
    (top / "submission" / "notes.txt").symlink_to(key)
    linking = f"import os\nos.symlink({str(key)!r}, 'outputNB/sample.labels')"
    for program in linking, "exit(open('notes.txt').read())":
        write(top / "submission" / "run_NB.py", program)
        tests, _ = results(top)
        assert tests[3]["score"] == 0 and "271828" not in str(tests)
