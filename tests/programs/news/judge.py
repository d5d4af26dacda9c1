"""`python judge.py FOLDER STYLE` exits 0 if each label has the highest Bernoulli posterior.

Inputs have the course's form: sparse rows and a column of labels counted from 1.
"""

import contextlib
import os
import signal
import sys
import tempfile
import types
from pathlib import Path

import numpy as np
from scipy.sparse import csc_matrix

ENTRIES = {
    "classes": ("bernoulli.py", "run"),
    "loops": ("problem3.py", "train_and_test"),
    "sibling": ("news.py", "predict"),
    "slices": ("hw1_news.py", "nb_classify"),
    "vectorised": ("bayes.py", "naive_bayes"),
}
# Classes, training rows, test rows, words.
SHAPES = [(2, 2, 8, 3), (2, 9, 1, 5), (2, 12, 40, 6), (3, 14, 60, 8), (3, 20, 20, 20)]
SHAPES += [(5, 25, 80, 10), (4, 9, 60, 4), (20, 70, 40, 25)]


def cases():
    rng = np.random.default_rng(4)
    for count, train, test, width in [*SHAPES * 4, (2, 600, 40, 6), (3, 30, 15, 3000)]:
        extra = rng.choice(count, train - count, p=rng.dirichlet(np.ones(count) * 2))
        labels = rng.permutation(np.concatenate([np.arange(count), extra]))
        chances = rng.beta(1, 2, (count, width))
        rows = rng.random((train, width)) < chances[labels]
        queries = rng.random((test, width)) < chances[rng.integers(count, size=test)]
        queries[1:2] = False
        yield rows, np.uint8(labels + 1), queries


def allowed(function, rows, labels, queries):
    sparse_rows, sparse_queries = csc_matrix(rows, dtype=float), csc_matrix(queries, dtype=float)
    got = np.asarray(function(sparse_rows, labels.reshape(-1, 1).copy(), sparse_queries))
    if got.shape not in [(len(queries),), (len(queries), 1), (1, len(queries))]:
        return False
    for query, answer in zip(queries, got.ravel().tolist(), strict=True):
        scores = {}
        for label in set(labels.tolist()):
            own = rows[labels == label]
            agreeing = (own == query).sum(axis=0)
            likelihood = np.log((agreeing + 1) / (len(own) + 2)).sum()
            scores[label] = np.log(len(own) / len(rows)) + likelihood
        if scores.get(answer, -np.inf) < max(scores.values()) - 1e-9:
            return False
    return True


def main(folder, style):
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGPROF, lambda *_: sys.exit(1))
    signal.setitimer(signal.ITIMER_PROF, 10)  # an endless loop is wrong
    file, name = ENTRIES[style]
    folder = Path(folder).resolve()
    sys.path.insert(0, str(folder))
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
