"""python judge.py FOLDER STYLE exits 0 if the results are allowed, extra credit aside."""

import ast
import json
import math
import signal
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import numpy as np

KEPT = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
CONSTANTS = ("CLASSES", "UNKNOWN", "(HAM, SPAM)")
TAGS = ("spam", "ham")


def load(folder):
    """Run the imports, definitions and constants, but not the work on files and plots."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(folder))
    for unused in ("pandas", "matplotlib", "matplotlib.pyplot", "seaborn"):
        sys.modules[unused] = ModuleType(unused)
    sys.modules["matplotlib"].pyplot = sys.modules["matplotlib.pyplot"]
    text = "".join(path.read_text() for path in folder.glob("naive_bayes.py"))
    for path in folder.glob("*.ipynb"):
        cells = [c for c in json.loads(path.read_text())["cells"] if c["cell_type"] == "code"]
        lines = [line for c in cells for line in "".join(c["source"]).splitlines()]
        text = "\n".join(line for line in lines if not line.startswith(("%", "!", "from sklearn")))
    names = {"__name__": "student"}
    for node in ast.parse(text).body:
        constant = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in CONSTANTS
        if constant or isinstance(node, KEPT):
            exec(compile(ast.Module([node], []), "student", "exec"), names)
    return SimpleNamespace(**names)


def log_score(prior, counts, probs):
    terms = [n * math.log(p) if p else -math.inf for n, p in zip(counts, probs, strict=True) if n]
    return math.log(prior) + sum(terms)


def judge_class(program, _style, rng):
    d, alpha = rng.integers(2, 9), rng.choice([0, 0.001, 0.5, 1, 2])
    model = program.Multinomial_NB() if alpha == 1 else program.Multinomial_NB(alpha)
    for n in rng.integers(4, 20, 2):  # The second fit must forget the first.
        y = rng.permutation([0, 1, *rng.integers(0, 2, n - 2)])
        X, tests = rng.poisson(0.7, (n, d)), rng.poisson(0.8, (rng.integers(1, 9), d))
        X[np.arange(n), rng.integers(0, d, n)] += 1
        tests[-1] *= rng.choice([0, 1, 900])
        rates = [X[y == c].sum(axis=0) + alpha for c in (0, 1)]
        want = [
            [log_score(np.mean(y == c), t, rates[c] / sum(rates[c])) for c in (0, 1)] for t in tests
        ]
        model.fit(X, y)
        logs, labels = model.predict_log_proba(tests), model.predict(tests)
        assert np.shape(logs) == np.shape(want) and np.allclose(logs, want, rtol=1e-7)
        assert np.shape(labels) in ((len(tests),), (len(tests), 1))
        for label, scores in zip(np.ravel(labels), want, strict=True):
            assert label in (0, 1) and scores[int(label)] >= max(scores) - 1e-7


def judge_functions(program, style, rng):
    pool = ["cash", "prize", "tea", "home", "later", "win", "mum"][: rng.integers(3, 8)]
    tags = rng.permutation([*TAGS, *rng.choice(TAGS, rng.integers(1, 14))]).tolist()
    docs = [rng.choice(pool, rng.integers(1, 7)).tolist() for _ in tags]
    vocab, alpha = sorted({w for doc in docs for w in doc}), rng.choice([0.1, 0.5, 1, 3])
    priors = program.calculate_prior_probabilities(tags)
    assert len(priors) == 2 and all(
        math.isclose(priors[c], tags.count(c) / len(tags)) for c in TAGS
    )
    table = program.calculate_likelihood([" ".join(doc) for doc in docs], tags, alpha)
    got = [[table[w][c] if style == "script" else table[c][w] for w in vocab] for c in TAGS]
    said = [[w for doc, t in zip(docs, tags, strict=True) if t == c for w in doc] for c in TAGS]
    counts = np.array([[words.count(w) + alpha for w in [*vocab, "zebra"]] for words in said])
    # Smoothing may keep a slot for unknown words, and prediction may use or skip them.
    options = [counts / counts[:, :end].sum(axis=1, keepdims=True) for end in (-1, None)]
    probs = next(p for p in options if np.allclose(got, p[:, :-1], rtol=1e-7))
    for size in (0, 1, 1, 2, 3, 5, 8, 1500):
        words = rng.choice([*vocab, "zebra"], size).tolist()
        k = TAGS.index(program.predict(" ".join(words), priors, table))
        known = [words.count(w) for w in vocab]
        bags = [[*known, unknown] for unknown in (0, words.count("zebra"))]
        scores = [[log_score(priors[TAGS[c]], bag, probs[c]) for c in (0, 1)] for bag in bags]
        assert any(s[k] >= max(s) - 1e-7 for s in scores)
    guesses = rng.choice(TAGS, len(tags)).tolist()
    pairs, matrix = (
        list(zip(tags, guesses, strict=True)),
        program.compute_confusion_matrix(tags, guesses),
    )
    if style == "counters":
        matrix = [[matrix["TP"], matrix["FN"]], [matrix["FP"], matrix["TN"]]]
    assert np.array_equal(matrix, [[pairs.count((a, b)) for b in TAGS] for a in TAGS])


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, lambda *_: sys.exit("no end in sight"))
    signal.setitimer(signal.ITIMER_PROF, 2.5)
    student, name = load(Path(sys.argv[1])), sys.argv[2]
    judge = judge_functions if name in ("counters", "unknown_slot", "script") else judge_class
    for seed in range(60):
        judge(student, name, np.random.default_rng(seed))
