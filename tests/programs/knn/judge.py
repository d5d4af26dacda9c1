"""`python judge.py FOLDER STYLE` exits 0 if each label is that of a nearest training row."""

import contextlib
import math
import os
import signal
import sys
import tempfile
import types
from pathlib import Path
from unittest.mock import MagicMock

import numpy as np

ENTRIES = {
    "batches": ("problem1.py", "predict_labels"),
    "classes": ("nearest.py", "classify"),
    "loops": ("hw1.py", "nn"),
    "sibling": ("knn.py", "nn"),
    "vectorised": ("nn.py", "nn"),
}


def cases():
    rng = np.random.default_rng(3)
    shapes = [
        (1, 3, 4),
        (2, 9, 2),
        (9, 1, 5),
        (12, 12, 12),
        (30, 70, 1),
        (60, 33, 6),
        (25, 20, 784),
    ]
    for train, test, width in shapes * 2:
        size = (train + test, width)
        pixels, ties = rng.integers(256, size=size), rng.integers(3, size=size)
        for rows in (np.uint8(pixels), np.uint8(ties), rng.normal(0, 0.3, size)):
            labels = rng.integers(10, size=(train, 1)).astype(np.uint8)
            yield rows[:train], labels, rows[train:]
            yield rows[:train], labels.ravel(), rows[train - 1 :]


def allowed(function, rows, labels, queries):
    got = np.asarray(function(rows.copy(), labels.copy(), queries.copy()))
    if got.shape not in [(len(queries),), (len(queries), 1), (1, len(queries))]:
        return False
    examples = rows.tolist()
    for query, label in zip(queries.tolist(), got.ravel(), strict=True):
        distances = np.array([math.dist(query, example) for example in examples])
        if label not in labels.ravel()[distances <= distances.min() + 1e-7]:
            return False
    return True


def main(folder, style):
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGPROF, lambda *_: sys.exit(1))
    signal.setitimer(signal.ITIMER_PROF, 10)  # an endless loop is wrong
    file, name = ENTRIES[style]
    folder = Path(folder).resolve()
    sys.path.insert(0, str(folder))
    sys.modules["matplotlib"] = sys.modules["matplotlib.pyplot"] = MagicMock()
    source = (folder / file).read_text()
    program = types.ModuleType("program")
    with tempfile.TemporaryDirectory() as empty:
        os.chdir(empty)
        # Work at the top level stops where it looks for the course's file.
        with contextlib.suppress(FileNotFoundError):
            exec(source, vars(program))
        return all(allowed(getattr(program, name), *case) for case in cases())


if __name__ == "__main__":
    sys.exit(0 if main(*sys.argv[1:]) else 1)
