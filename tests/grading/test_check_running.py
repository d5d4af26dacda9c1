"""How mllabs check finds, loads and contains a student's code."""

import json
import os
import re
import subprocess
import sys
import time
from pathlib import Path

import pytest

from collection import PROGRAMS
from helpers import lines, process, write
from mllabs.support import limits

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX limits and a shell")
CLUSTER = """
def cluster_points(X, mu):
    clusters = {}
    for x in X:
        clusters.setdefault(FIRST + min(range(len(mu)), key=lambda k: dist(x, mu[k])), []).append(x)
    return clusters
"""
CENTERS = """
def reevaluate_centers(mu, clusters):
    return [[sum(c) / len(c) for c in zip(*clusters[k])] for k in sorted(clusters)]
"""
KMEANS = f"from math import dist\nFIRST = 1\n{CLUSTER}{CENTERS}"
NAIVE_BAYES = (PROGRAMS / "NB" / "flat" / "run_NB.py").read_text()
NEIGHBOR = """
def nn(X, Y, test):
    return [Y[((X - x) ** 2).sum(axis=1).argmin()] for x in test]
"""


@pytest.fixture
def check(mllabs):
    def run(lab, source, *options, name="mine.py"):
        outcome = mllabs("check", lab, write(f"work/{name}", source), "--json", *options)
        return {each["name"]: each for each in outcome.json["checks"]}

    return run


def failed(checks):
    return {name: each["message"] for name, each in checks.items() if not each["passed"]}


def notebook(*cells):
    return json.dumps({"cells": [{"cell_type": "code", "source": cell} for cell in cells]})


def inside(function, statement):
    return KMEANS.replace(f"{function}:\n", f"{function}:\n    {statement}\n")


def test_top_level_work_is_not_run(check, tmp_path):
    work = f"open({str(tmp_path / 'ran')!r}, 'w')"
    source = f"import absent, sys\nX = {work}\nmu = sys.argv[5]\n{KMEANS}\n{work}\nwhile True: pass"
    assert not failed(check("kmeans", source)) and not Path("ran").exists()


def test_nor_is_that_of_a_module_beside_it(check, tmp_path):
    write(
        "work/tools.py", f"from math import dist\nFIRST = 0\nopen({str(tmp_path / 'ran')!r}, 'w')"
    )
    assert not failed(check("kmeans", f"from tools import *\n{CLUSTER}{CENTERS}"))
    assert not Path("ran").exists()


def test_a_notebook_gives_its_last_definition(check):
    cells = "%matplotlib inline\n!ls\nfrom math import dist", "def cluster_points(X, mu): return 0"
    cells += "not python at all", f"%%time\nFIRST = 1\n{CLUSTER}", CENTERS, "cluster_points = 5"
    assert not failed(check("kmeans", notebook(*cells), name="hw.ipynb"))


@pytest.mark.parametrize(
    "rest", ["", "pass", '"""To do."""', "print(1); raise NotImplementedError"]
)
def test_an_unwritten_function_does_not_stop_the_others(check, rest):
    checks = check("kmeans", CENTERS + f"def cluster_points(X, mu):\n    {rest}" * bool(rest))
    assert list(checks) == ["cluster_points", "reevaluate_centers"]
    assert list(failed(checks)) == ["cluster_points"]
    assert checks["cluster_points"]["message"].startswith("Not written yet")


def test_the_two_steps_must_number_clusters_alike(check):
    source = KMEANS.replace("FIRST = 1", "FIRST = 0").replace(
        "sorted(clusters)", "range(1, len(mu) + 1)"
    )
    assert list(failed(check("kmeans", source))) == ["reevaluate_centers"]


def test_a_function_is_checked_after_one_that_it_calls_and_with_a_right_one(check):
    source = """
import numpy as np
def nb_train(X, Y, V, C):
    return nb_train_smoothing(X, Y, V, C, 0)
def nb_train_smoothing(X, Y, V, C, alpha):
    return np.ones((C, 1)), np.ones((C, V))
"""
    checks = check("spam", source)
    assert list(checks)[:2] == ["nb_train_smoothing", "nb_train"] and checks["nb_train"]["passed"]


@pytest.mark.parametrize(
    ("source", "phrases"),
    [
        (inside("(X, mu)", "mu[99]"), ["mine.py, line 5: mu[99]", "IndexError", ">>> X = "]),
        (inside("(X, mu)", "input()"), ["EOFError"]),
        (inside("(X, mu)", "raise SystemExit(0)"), ["SystemExit"]),
        (inside("(X, mu)", "import os; os._exit(3)"), ["status 3"]),
        (inside("(X, mu)", "return cluster_points(X, mu)"), ["RecursionError"]),
        (inside("(X, mu)", "return None"), ["It gave None"]),
        (inside("(X, mu)", "return object(), {1: 2j}, [[1], 2]"), ["It gave ("]),
        (inside("(X, mu)", "raise ValueError('\\x1b[2J')"), ["\\x1b[2J"]),
        (KMEANS.replace("FIRST = 1", "FIRST = len(open('absent').read())"), ["line 2", "absent"]),
        (KMEANS.replace("from math", "from absent"), ["No module named 'absent'", "--python"]),
    ],
    ids=range(10),
)
def test_an_accident_is_told_and_the_rest_still_run(check, source, phrases):
    ((name, message),) = failed(check("kmeans", source)).items()
    assert name == "cluster_points" and all(phrase in message for phrase in phrases), message
    assert message.replace("\n", "").isprintable() and ".mllabs-" not in message


def test_the_derivatives_are_required_only_with_their_file(check):
    primer = (PROGRAMS / "descent" / "vectorised" / "numpy_primer.py").read_text()
    primer = re.sub(r"def (f|df_autograd|df_manual)\(", r"def other_\1(", primer)
    assert list(failed(check("descent", f"{primer}\ndef df_manual(x): return x"))) == ["df_manual"]
    write("work/diff.py", "")
    assert list(failed(check("descent", primer))) == ["f", "df_manual", "df_autograd"]


def test_a_syntax_error_gives_its_line(check):
    assert (
        "mine.py, line 3: print 'x'"
        in failed(check("kmeans", f"\n\nprint 'x'{KMEANS}"))["cluster_points"]
    )


@pytest.mark.parametrize("content", ["{", "[]", b"\xff\xfe", '{"cells": [5]}'])
def test_a_damaged_notebook(check, content):
    assert (
        "hw.ipynb cannot be read"
        in failed(check("gmm", content, name="hw.ipynb"))["gmm_clustering"]
    )


@posix
@pytest.mark.parametrize(
    ("statement", "phrase"),
    [
        ("while True: pass", "had not finished"),
        ("bytearray(3 << 30)", "MemoryError"),
        ("while True: print('x' * 99999)", "too large"),
    ],
)
@pytest.mark.parametrize("lab", ["kmeans", "NB"])
def test_limits(check, monkeypatch, lab, statement, phrase):
    monkeypatch.setattr(limits, "PROGRAM_SECONDS", 3 if "pass" in statement else 10)
    monkeypatch.setattr(limits, "PROGRAM_BYTES", 2**20)
    (message,) = failed(
        check(lab, inside("(X, mu)", statement) if lab == "kmeans" else statement)
    ).values()
    assert phrase in message


@posix
def test_what_a_program_starts_ends_with_it(check, tmp_path):
    late = f"sleep 1; touch {tmp_path / 'late'}"
    assert not failed(
        check("NB", f"import subprocess\nsubprocess.Popen({late!r}, shell=True)\n{NAIVE_BAYES}")
    )
    time.sleep(1.5)
    assert not Path("late").exists()


@posix
def test_the_folder_is_unchanged_and_the_child_sees_little(check, monkeypatch, tmp_path):
    monkeypatch.setenv("SECRET", "x")
    write("elsewhere/notes.txt", "mine")
    write("work/outputNB/sample.labels", "old")
    Path("work/notes.txt").symlink_to(tmp_path / "elsewhere" / "notes.txt")
    meddling = f"""import glob, os
open('notes.txt', 'w').close()
seen = open({str(tmp_path / "seen")!r}, 'w')
print(*os.environ, *glob.glob('../**/*.*', recursive=True), file=seen)
"""
    assert not failed(check("NB", meddling + NAIVE_BAYES))
    assert lines("work/notes.txt") == ["mine"] and lines("work/outputNB/sample.labels") == ["old"]
    assert sorted(os.listdir("work")) == ["mine.py", "notes.txt", "outputNB"]
    seen = Path("seen").read_text()
    assert "sample_test.arff" in seen and "SECRET" not in seen and "labels" not in seen


def test_copying_the_test_labels_fails(check):
    source = """import sys
rows = open(f'input/{sys.argv[1]}_test.arff').read().split('@data')[1].split()
open(f'outputNB/{sys.argv[1]}.labels', 'w').write('\\n'.join(row[-1] for row in rows))"""
    assert check("NB", source)["run_NB.py"]["causes"] == [
        "writing the true test labels, not predictions"
    ]


@posix
def test_a_command_in_another_language(mllabs):
    write("work/nb.py", NAIVE_BAYES)
    write("work/run", '#!/bin/sh\npython nb.py "$@"').chmod(0o755)
    mllabs("check", "NB", "work", "--command", "./run").ok()
    assert "there is no run_NB.py" in mllabs("check", "NB", "work").out
    assert "left no labels" in mllabs("check", "NB", "work", "--command", "true").out


def test_bytes_are_given_unless_the_file_converts_them(check):
    assert check("knn", NEIGHBOR)["nn"]["causes"] == ["uint8 overflow in distances"]
    assert not failed(check("knn", f"{NEIGHBOR}\nnn(data.astype('float'), labels, test / 1.0)"))


def test_the_classifier_is_found_or_asked_for(mllabs):
    right = NEIGHBOR.replace("X - x", "1.0 * X - x")
    mllabs("check", "knn", write("a.py", right.replace("nn", "guess"))).ok()
    write("b.py", right.replace("nn", "guess") + right.replace("nn", "other"))
    mllabs("check", "knn", "b.py").refused(2, "guess, other", "--function")
    mllabs("check", "knn", "b.py", "--function", "other").ok()


@posix
def test_kept_files_repeat_the_wrong_answer(check):
    message = check("NB", NAIVE_BAYES.replace("+ 1", "+ 2"), "--keep", "kept")["run_NB.py"][
        "message"
    ]
    done = subprocess.run(["sh", "kept/rerun.sh"], capture_output=True, text=True, check=True)
    assert (
        f"It gave {done.stdout.split()[-1]}" in message
        and len(lines("kept/input/sample_train.arff")) < 20
    )
    message = check("kmeans", KMEANS.replace("sum(c)", "max(c)"), "--keep", "kept")
    printed = subprocess.check_output(
        [sys.executable, "kept/rerun_reevaluate_centers.py"], text=True
    )
    assert f"It gave {eval(printed)[0]!s}" in message["reevaluate_centers"]["message"]
    assert os.listdir("work") == ["mine.py"]


def test_a_seed_repeats_its_report(check):
    reports = [
        check("kmeans", KMEANS.replace("min(", "max("), "--seed", seed) for seed in (5, 5, 6)
    ]
    assert reports[0] == reports[1] != reports[2]


def test_it_needs_only_the_required_packages():
    for lab, style in ("LR", "loops"), ("descent", "loops"), ("gmm", "loops"), ("news", "loops"):
        hidden = ["numba", "autograd", "matplotlib", "sklearn", "pandas", "tqdm", "pyarrow"]
        process("mllabs", "check", lab, PROGRAMS / lab / style, without=hidden).ok()


@pytest.mark.parametrize(
    ("call", "phrase"),
    [
        ("nolab mine.py", "no lab"),
        ("NB absent", "does not exist"),
        ("NB notes.txt", "not a folder"),
        ("NB mine.py --function f", "--function is for"),
        ("knn mine.py --function 1+1", "not a name"),
        ("gmm mine.py --command x", "--command is for"),
        ("NB mine.py --command absent", "cannot be run"),
        ("NB mine.py --python absent", "no program"),
        ("gmm mine.py --python false", "Python 3 with numpy"),
    ],
)
def test_wrong_calls(mllabs, call, phrase):
    write("mine.py", "")
    write("notes.txt", "")
    mllabs("check", *call.split()).refused(2, phrase)
