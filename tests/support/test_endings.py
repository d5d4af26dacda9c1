"""Closed pipes, interrupts, full disks, limits, threads and locales."""

import errno
import os
import signal
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from scipy.io import savemat

from helpers import EXTRAS, ROOT, blobs, environment, process, write, written_files
from mllabs.support import command
from mllabs.support.writing import write_files

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="needs Linux"),
    pytest.mark.usefixtures("samples"),
]
NB = [sys.executable, str(ROOT / "run_NB.py"), "zoo"]


def capped(**limits):
    def apply():
        import resource

        for name, value in limits.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    return apply


@pytest.mark.parametrize("unbuffered", ["", "1"])
def test_a_closed_pipe_and_a_full_standard_output(unbuffered):
    reader, writer = os.pipe()
    os.close(reader)
    variables = environment(PYTHONUNBUFFERED=unbuffered)
    done = subprocess.run(NB, stdout=writer, stderr=subprocess.PIPE, env=variables)
    assert (done.returncode, done.stderr) == (141, b"")
    with open("/dev/full", "w") as full:
        done = subprocess.run(NB, stdout=full, stderr=subprocess.PIPE, env=variables)
    assert (done.returncode, done.stderr) == (1, b"Error, output: No space left on device\n")


def test_a_full_disk_leaves_the_earlier_file():
    write("outputNB/zoo.labels", "earlier")
    process("run_NB.py", "zoo", before=capped(FSIZE=20), PYTHONDONTWRITEBYTECODE="1").refused(
        1, "zoo.labels", "cannot write"
    )
    assert written_files() == {"outputNB/zoo.labels": b"earlier"}


def test_an_unwritable_folder(mllabs):
    write("outputNB", "a file in the folder's place")
    mllabs("lab", "NB", "zoo").refused(1, "cannot write")


def test_an_interrupt_while_writing_leaves_every_earlier_file(monkeypatch):
    earlier = {write(name, "earlier"): b"new" for name in ("a", "b")}
    real, calls = Path.write_bytes, []

    def interrupted(path, content):
        calls.append(real(path, content[:1]))
        if len(calls) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_files(earlier.items())
    assert written_files() == {"a": b"earlier", "b": b"earlier"}


def test_the_bar_shows_on_a_terminal_and_ctrl_c_ends_quietly():
    import fcntl
    import termios

    write("outputLR/zoo.labels", "earlier")
    ours, theirs = os.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    command = [sys.executable, ROOT / "run_LR.py", "zoo", "0.001"]
    child = subprocess.Popen(
        command,
        stderr=theirs,
        env=environment(["numba"]),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    os.close(theirs)
    seen = b""
    while b"epochs:" not in seen:
        seen += os.read(ours, 999)
    child.send_signal(signal.SIGINT)
    while b"interrupted" not in seen:
        seen += os.read(ours, 999)
    assert child.wait() == 130 and b"Traceback" not in seen
    assert written_files() == {"outputLR/zoo.labels": b"earlier"}


def test_small_files_that_claim_huge_sizes_are_refused_at_once():
    savemat("input/t.mat", {"data": np.ones((3, 7)), "labels": np.ones(3)})
    claim = (
        Path("input/t.mat")
        .read_bytes()
        .replace(struct.pack("<2i", 3, 7), struct.pack("<2i", 10**5, 10**5))
    )
    write("input/t.mat", claim)
    write("input/mail/ind_to_vocab.txt", "0 a\n4000000000 b\n")
    attributes = "".join(f"@attribute a{n} {{0,1}}\n" for n in range(30_000))
    write(
        "input/t_train.arff",
        write("input/t_test.arff", attributes + "@data\n" + "{}\n" * 30_000).read_bytes(),
    )
    numbers = attributes.replace("{0,1}", "numeric") + "@data\n" + "{}\n{29999 1}\n" * 15_000
    write("input/u_train.arff", write("input/u_test.arff", numbers).read_bytes())
    for call in "run_knn.py t", "run_spam.py mail", "run_NB.py t", "run_LR.py u 0.1":
        process(*call.split(), before=capped(AS=2**30, CPU=10), OMP_NUM_THREADS="1").refused(
            1, "limit"
        )


@pytest.mark.parametrize(
    "call",
    [
        "train logistic t.mat -o m",
        "train nb t.mat -o m",
        "evaluate knn t.mat --json --folds 2",
        "cluster kmeans t.mat -k 9 --json",
    ],
)
def test_threads_and_extras_change_no_answer(call):
    X, y = blobs(12_000, width=70, spread=0.3)
    savemat("t.mat", {"data": X, "labels": y})
    outcomes = []
    for threads, without in ("1", ()), ("3", ()), ("2", EXTRAS):
        outcome = process("mllabs", *call.split(), without=without, OMP_NUM_THREADS=threads).ok()
        if call.startswith("train"):
            outcome = process(
                "mllabs", "predict", "m", "t.mat", without=without, OMP_NUM_THREADS=threads
            )
        outcomes.append(outcome.json["labels"] if "cluster" in call else outcome.ok().out)
    assert outcomes[0] == outcomes[1] == outcomes[2]


def test_the_locale_changes_nothing():
    for part in "train", "test":
        write(f"input/t_{part}.csv", "x,y\n1,é\n2,é\n8,漢\n9,漢\n")
    ascii_only = {"LC_ALL": "C", "PYTHONCOERCECLOCALE": "0", "PYTHONUTF8": "0"}
    assert process("run_NB.py", "t", **ascii_only).ok() == process("run_NB.py", "t")
    assert written_files() == {"outputNB/t.labels": "é\né\n漢\n漢\n".encode()}


def test_a_closed_pipe_as_windows_reports_it(monkeypatch, capsys):
    def work():
        raise OSError(errno.EINVAL, "Invalid argument")

    monkeypatch.setattr(command, "_drop_output", lambda: None)
    monkeypatch.setattr(command.sys, "platform", "win32")
    assert (command.run_command(work, str), capsys.readouterr().err) == (141, "")
