"""python judge.py FOLDER STYLE exits 0 if the results are allowed, extra credit aside."""

import ast
import itertools
import json
import signal
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np

KEPT = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
CONSTANTS = ("EPS", "START_SCALE")


def load(folder):
    """Run the imports, definitions and constants, but not the work on files and plots."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    for unused in ("pandas", "matplotlib", "matplotlib.pyplot", "seaborn"):
        sys.modules[unused] = ModuleType(unused)
    sys.modules["matplotlib"].pyplot = sys.modules["matplotlib.pyplot"]
    cells = json.loads(next(folder.glob("*.ipynb")).read_text())["cells"]
    code = "\n".join("".join(c["source"]) for c in cells if c["cell_type"] == "code")
    text = "\n".join(line for line in code.splitlines() if not line.startswith(("%", "!")))
    names = {"__name__": "student"}
    for node in ast.parse(text).body:
        constant = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in CONSTANTS
        if constant or isinstance(node, KEPT):
            exec(compile(ast.Module([node], []), "student", "exec"), names)
    return SimpleNamespace(**names)


def same(got, want):
    return np.shape(got) == np.shape(want) and np.allclose(got, want, rtol=1e-6, atol=1e-8)


def chances(scores):
    return np.exp(scores) / np.exp(scores).sum(axis=-1, keepdims=True)


def endings(A, T, theta, options, bias, reading):
    """Every Theta on which descent may end, under one reading of the handout."""
    mean, half, shared, free_bias = reading
    kind, tol, n = options.get("regularizer"), options.get("tol"), len(A)
    lambd = options.get("lambd", 0) / (n if shared else 1) if kind else 0
    path, costs = [], []
    for _ in range(options.get("epochs", 1000) + 1):
        P, W = chances(A @ theta), theta.copy()
        W[bias] *= not free_bias
        size, pull = (
            (abs(W).sum(), np.sign(W)) if kind == "l1" else (half * (W * W).sum(), 2 * half * W)
        )
        loss = -np.log(P[T == 1]).sum()
        path.append(theta)
        costs.append([loss / m + extra for m in (1, n) for extra in (0, lambd * size)])
        theta = theta - options.get("learning_rate", 0.01) * (
            A.T @ (P - T) / (n if mean else 1) + lambd * pull
        )
    if tol is None:
        return path[-1:]
    last = len(path) - 1
    stops = [
        next((k for k in range(1, last) if c[k] > c[k - 1] - tol), last)
        for c in np.transpose(costs)
    ]
    return [end for k in stops for end in path[k - 1 : k + 2]]


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, lambda *_: sys.exit("no end in sight"))
    signal.setitimer(signal.ITIMER_PROF, 2.5)
    program, bias = load(Path(sys.argv[1])), -1 if sys.argv[2] in ("loops", "summed") else 0
    readings = list(itertools.product((True, False), (0.5, 1), (False, True), (True, False)))
    model = program.Softmax_Regression()
    for seed in range(25):
        rng = np.random.default_rng(seed)
        k, d = rng.integers(2, 5), rng.integers(1, 5)
        # Equal classes would leave the sign of a zero bias to rounding.
        index = rng.permutation([*range(k), *rng.integers(0, k, 2 * k + 1)])
        classes = np.arange(k) if seed % 4 else 2 * np.arange(k) + 1
        y, T, scores = classes[index], np.eye(k)[index], rng.normal(0, 2, (len(index), k))
        assert same(program.one_hot_labels(y.copy()), T)
        assert all(same(program.softmax(s.copy()), chances(s)) for s in (scores, scores[0]))
        loss, total = (
            program.cross_entropy_loss(T.copy(), chances(scores)),
            -np.log(chances(scores)[T == 1]).sum(),
        )
        assert same(loss, total) or same(loss, total / len(y))
        X, tests = (
            rng.normal(size=(k, d))[index] + rng.normal(size=(len(y), d)),
            rng.normal(size=(40, d)),
        )
        options = {"learning_rate": rng.choice([0.03, 0.1]), "epochs": int(rng.choice([1, 2, 25]))}
        options |= {"regularizer": (None, "l1", "l2")[seed % 3], "lambd": rng.choice([0.05, 0.4])}
        if seed % 2:
            options |= {"epochs": 80, "tol": rng.choice([0.003, 0.01, 0.04])}
        options = {0: {}, 2: {"regularizer": "l2", "epochs": 9}}.get(seed, options)
        thetas = []
        for given in ({"epochs": 0}, options):  # No epochs shows the start, which is free.
            np.random.seed(seed)
            model.fit(X.copy(), y.copy(), **given)
            thetas.append(np.array(model.Theta))
        start, theta = thetas
        A, B = (np.insert(rows, d if bias else 0, 1, axis=1) for rows in (X, tests))
        assert theta.shape == (d + 1, k)
        readings = [
            r
            for r in readings
            if any(same(theta, end) for end in endings(A, T, start, options, bias, r))
        ]
        assert readings
        assert same(np.ravel(model.predict(tests)), classes[(B @ theta).argmax(axis=1)])
