"""Naive Bayes on integer codes. SciPy reads the files; the last class wins a tie."""

import sys
from pathlib import Path

import numpy as np
from scipy.io import arff


def load(path):
    data, meta = arff.loadarff(path)
    levels = [list(meta[name][1]) for name in meta.names()]
    codes = np.array([[levels[j].index(v.decode()) for j, v in enumerate(row)] for row in data])
    return codes[:, :-1], codes[:, -1], levels


class NaiveBayes:
    def __init__(self, sizes, K):
        self.sizes, self.K = sizes, K

    def train(self, X, y):
        totals = np.bincount(y, minlength=self.K)
        self.log_prior = np.log((totals + 1) / (len(y) + self.K))
        self.tables = []
        for j, size in enumerate(self.sizes):
            table = np.ones((size, self.K))
            np.add.at(table, (X[:, j], y), 1)
            self.tables.append(np.log(table / table.sum(axis=0, keepdims=True)))

    def predict(self, x):
        scores = self.log_prior + sum(table[x[j]] for j, table in enumerate(self.tables))
        return self.K - 1 - np.argmax(scores[::-1])


def main(args):
    files = [Path("input", f"{name}_{part}.arff") for name in args for part in ("train", "test")]
    if len(args) != 1 or not all(f.is_file() for f in files):
        print("Usage: python3 run_NB.py dataset", file=sys.stderr)
        return 2
    X, y, levels = load(files[0])
    X_new, truth, _ = load(files[1])
    nb = NaiveBayes([len(v) for v in levels[:-1]], len(levels[-1]))
    nb.train(X, y)
    predicted = np.array([nb.predict(x) for x in X_new])
    confusion = np.zeros((nb.K, nb.K), dtype=int)
    np.add.at(confusion, (truth, predicted), 1)
    print(f"Accuracy: {np.mean(predicted == truth):.6f}\n{confusion}")
    Path("outputNB").mkdir(exist_ok=True)
    np.savetxt(f"outputNB/{args[0]}.labels", np.array(levels[-1])[predicted], fmt="%s")
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
