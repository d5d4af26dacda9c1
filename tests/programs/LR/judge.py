"""Exit 0 if a logistic regression program writes allowed labels: python judge.py FOLDER STYLE.

The shuffle, epoch cap and tolerance are free. So a test row counts only if descent puts it clearly
on one side wherever it stops, from a cap of 100 epochs or a tolerance of 0.01 up to 3000 epochs.
"""

import contextlib
import io
import os
import random
import runpy
import signal
import sys
import tempfile
from pathlib import Path

import numpy as np

# Features, alpha, offset from the origin, share of class 1. At alpha 1e-7 the weights keep their
# first direction, which shows whether alpha is used. On centred, balanced rows a cost that ignores
# the labels is flat at the start, and stops the descent.
CASES = [(1, 0.03, 1.5, 0.5), (2, 0.02, -1, 0.3), (3, 0.02, 0.5, 0.7), (5, 0.01, 0, 0.4)]
CASES += [(2, 1e-7, 1, 0.3), (4, 1e-7, -0.5, 0.6), (2, 0.001, 0, 0.5), (3, 0.001, 0, 0.5)]


def stopping_points(X, y, alpha):
    """Weights along the full-batch path, which small stochastic steps follow closely."""
    w, last, path = np.zeros(X.shape[1]), len(y) * np.log(2), []
    for epoch in range(1, 3001):
        w = w - alpha * X.T @ (1 / (1 + np.exp(-X @ w)) - y)
        cost = np.sum(np.log1p(np.exp(X @ w)) - y * (X @ w))
        if path or epoch >= 100 or abs(last - cost) < 0.02:
            path.append(w / np.linalg.norm(w))
        last = cost
    return np.array(path[::10])


def make_case(seed, width, alpha, offset, share):
    rng = np.random.default_rng(seed)
    y = (np.arange(20) < 20 * share).astype(int)
    X = rng.normal(size=(20, width)) * 0.6 + np.outer(y, rng.choice([-1, 1], width))
    X[:, 0] += 2 * rng.normal(size=20) * (width > 1)
    X = np.column_stack([X - X.mean(axis=0) + offset, np.ones(20)]).round(4)
    rows = np.column_stack([rng.normal(offset, 2, (400, width)), np.ones(400)]).round(4)
    cosines = rows @ stopping_points(X, y, alpha).T / np.linalg.norm(rows, axis=1)[:, None]
    clear = (cosines.min(axis=1) > 0.08) | (cosines.max(axis=1) < -0.08)
    return X[:, :-1], y, rows[clear, :-1], (cosines[clear, 0] > 0).astype(int)


def write_csv(path, X, y, negative):
    formats = ["%.4f"] * X.shape[1] + ["%d"]
    np.savetxt(path, np.column_stack([X, np.where(y, 1, negative)]), formats, ",")


def run(script, name, alpha):
    random.seed(0)
    np.random.seed(0)
    sys.argv = [str(script), name, str(alpha)]
    try:
        with contextlib.redirect_stdout(io.StringIO()):
            runpy.run_path(str(script), run_name="__main__")
    except SystemExit as stop:
        if stop.code:
            sys.exit(f"{name}: exited with {stop.code}")
    return [float(line) for line in Path(f"outputLR/{name}.labels").read_text().splitlines()]


def main(folder):
    signal.setitimer(signal.ITIMER_VIRTUAL, 10)  # ends a program that never stops
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    with tempfile.TemporaryDirectory() as work:
        os.chdir(work)
        os.mkdir("input")
        for seed, case in enumerate(CASES):
            X, y, rows, expected = make_case(seed, *case)
            negative = -(seed % 2)
            write_csv(f"input/case{seed}_train.csv", X, y, negative)
            # The test file's labels say nothing, so that copying them cannot pass.
            write_csv(f"input/case{seed}_test.csv", rows, np.arange(len(rows)) % 2, negative)
            if run(folder / "run_LR.py", f"case{seed}", case[1]) != expected.tolist():
                sys.exit(f"case{seed}: labels that no allowed descent gives")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
