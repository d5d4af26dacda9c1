"""Compiled loops equal Python's, whatever state numba's cache is in."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from helpers import ROOT, blobs, environment, write
from mllabs.kernels import jit
from mllabs.models import logistic, softmax

PROGRAM = """
import numpy as np
from mllabs.kernels.jit import for_each_example
from mllabs.models.logistic import sgd_step
theta = np.zeros((1, 2))
loop = for_each_example(sgd_step, 10**9)
loop(theta, np.ones((1, 1)), np.ones(1, int), np.ones(1), np.arange(1), 1.0)
print(*theta[0])
"""


@pytest.mark.parametrize(("family", "classes", "outputs"), [(logistic, 2, 1), (softmax, 3, 3)])
def test_compiled_steps_are_equal_to_the_last_bit(family, classes, outputs):
    X, y = blobs(500, width=37, classes=classes, spread=0.1)
    (plain, fast), order = np.zeros((2, outputs, 38)), np.arange(500)[::-1].copy()
    for i in order:
        family.sgd_step(plain, X[i], y[i], 1.0, 3.0)
    jit.for_each_example(family.sgd_step, 10**9)(fast, X, y, np.ones(500), order, 3.0)
    assert family.sgd_step in jit._warm and plain.any() and plain.tobytes() == fast.tobytes()


def step(**variables):
    variables = environment(PYTHONPATH="lib", PYTHONDONTWRITEBYTECODE="1", **variables)
    done = subprocess.run(
        [sys.executable, "-c", PROGRAM], env=variables, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.split()


@pytest.fixture
def library():
    return Path(shutil.copytree(ROOT / "lib", "lib", ignore=shutil.ignore_patterns("__pycache__")))


def test_a_damaged_or_stale_cache(library):
    assert step(NUMBA_CACHE_DIR="cache") == ["0.5", "0.5"]
    for pattern in "*.nbc", "*.nbi":
        (file,) = Path("cache").rglob(pattern)
        content = file.read_bytes()
        file.write_bytes(content[:200] + bytes(len(content) - 200))
        assert step(NUMBA_CACHE_DIR="cache") == ["0.5", "0.5"]
    called = library / "mllabs" / "kernels" / "compiled_vectors.py"
    called.write_text(called.read_text().replace("w[-1] -= factor", "w[-1] -= 2 * factor"))
    assert step(NUMBA_CACHE_DIR="cache") == ["0.5", "1.0"]


def test_no_place_for_a_cache(library):
    write(library / "mllabs" / "kernels" / "__pycache__", "a file in the folder's place")
    nowhere = str(write("file", "").resolve() / "folder")
    assert step(NUMBA_CACHE_DIR=nowhere, XDG_CACHE_HOME=nowhere, HOME=nowhere) == ["0.5", "0.5"]
