"""Exit 0 if a spam program's functions return allowed values: python judge.py FOLDER STYLE."""

import ast
import contextlib
import copy
import io
import math
import random
import signal
import sys
from pathlib import Path

import numpy as np


def load(path):
    """Run the file down to its last function. What follows reads sys.argv and the data."""
    tree = ast.parse(path.read_text())
    last = max(i for i, node in enumerate(tree.body) if isinstance(node, ast.FunctionDef))
    del tree.body[last + 1 :]
    names = {"__name__": "nb_spam"}
    exec(compile(tree, str(path), "exec"), names)
    return names


def email(rng, words, least):
    chosen = rng.sample(words, rng.randint(least, min(4, len(words))))
    return [(word, rng.choice([1, 1, 1, 2, 3, 7, 400])) for word in chosen]


def train(X, Y, size, alpha):
    counts = [[alpha] * size, [alpha] * size]
    for doc, label in zip(X, Y, strict=True):
        for word, times in doc:
            counts[label][word] += times
    return [[Y.count(c) / len(Y)] for c in (0, 1)], [[n / sum(r) for n in r] for r in counts]


def allowed(doc, prior, probs):
    doc = [(w, n) for w, n in doc if probs[0][w] or probs[1][w]]
    terms = [[(prior[c][0], 1)] + [(probs[c][w], n) for w, n in doc] for c in (0, 1)]
    zeros = [sum(n for p, n in side if p == 0) for side in terms]
    ham, spam = (sum(n * math.log(p) for p, n in side if p) for side in terms)
    if zeros[0] != zeros[1]:
        return [int(zeros[1] < zeros[0])]
    if terms[0] == terms[1]:
        return [1]
    if zeros[0] or abs(ham - spam) < 1e-9:  # rounding decides
        return [0, 1]
    return [int(spam > ham)]


def check(program, seed):
    rng = random.Random(seed)
    size = rng.randint(3, 12)
    used = rng.sample(range(size), size - rng.randint(0, 2))
    Y = [0, 1] + [rng.randint(0, 1) for _ in range(rng.randint(0, 10))]
    rng.shuffle(Y)
    X = [email(rng, used, 1) for _ in Y]
    alphas = [None, 0, 1e-8, 1e-4, 0.5, 1, 3]
    if seed % 5 == 0:  # both classes get the same emails, so every prediction is a tie
        X, Y, alphas = X + X, [0] * len(X) + [1] * len(X), [None, 0.5, 1]
    tests = [email(rng, range(size), 0) for _ in range(rng.randint(1, 25))]
    own_X, own_Y, own_tests = copy.deepcopy((X, Y, tests))
    for alpha in alphas:
        if alpha is None:
            model = program["nb_train"](own_X, own_Y, size, 2)
        else:
            model = program["nb_train_smoothing"](own_X, own_Y, size, 2, alpha)
        expected = train(X, Y, size, alpha or 0)
        for got, want in zip(model, expected, strict=True):
            if np.shape(got) != np.shape(want) or not np.allclose(got, want, rtol=1e-10, atol=0):
                sys.exit(f"seed {seed}, alpha {alpha}: wrong estimates")
        for docs, own in ((X, own_X), (tests, own_tests)):
            for doc, label in zip(docs, program["nb_predict"](own, *model), strict=True):
                if label not in allowed(doc, *expected):
                    sys.exit(f"seed {seed}, alpha {alpha}: wrong label for {doc}")


if __name__ == "__main__":
    signal.setitimer(signal.ITIMER_VIRTUAL, 10)  # ends a program that never stops
    sys.dont_write_bytecode = True
    sys.path.insert(0, sys.argv[1])
    with contextlib.redirect_stdout(io.StringIO()):
        functions = load(Path(sys.argv[1], "nb_spam.py"))
        for case in range(100):
            check(functions, case)
