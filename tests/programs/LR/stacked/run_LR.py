"""The labels stay in the last column of the table, so one shuffle moves both."""

import sys
from pathlib import Path

import numpy as np

np.random.seed(66)


def load(name, part):
    raw = np.atleast_2d(np.genfromtxt(f"input/{name}_{part}.csv", delimiter=","))
    raw[raw[:, -1] < 0, -1] = 0
    return np.insert(raw, -1, 1.0, axis=1)


class Model:
    def __init__(self, lr, max_iter=1000, tol=1e-3):
        self.lr, self.max_iter, self.tol = lr, max_iter, tol

    def train(self, X, y):
        table = np.column_stack((X, y))
        self.theta = np.zeros(X.shape[1])
        it, change, J = 0, np.inf, len(y) * np.log(2)
        while it < self.max_iter and change > self.tol:
            np.random.shuffle(table)
            for row in table:
                h = 0.5 * (1 + np.tanh(row[:-1].dot(self.theta) / 2))
                self.theta = self.theta + self.lr * (row[-1] - h) * row[:-1]
            z = X.dot(self.theta)
            J_new = (np.logaddexp(0, z) - y * z).sum()
            change, J = abs(J - J_new), J_new
            it += 1
            if it % 100 == 0:
                print("iteration", it, "J =", J)

    def predict(self, x):
        return np.where(x.dot(self.theta) >= 0, 1, 0)


if __name__ == "__main__":
    try:
        name, rate = sys.argv[1:]
        assert float(rate) > 0
        train, test = load(name, "train"), load(name, "test")
    except (ValueError, AssertionError, OSError):
        print("Usage: python3 run_LR.py dataset alpha")
        sys.exit(1)
    clf = Model(float(rate))
    clf.train(train[:, :-1], train[:, -1])
    pred = clf.predict(test[:, :-1])
    print("Accuracy:", (pred == test[:, -1]).mean())
    for actual in (0, 1):
        print(actual, np.bincount(pred[test[:, -1] == actual], minlength=2))
    Path("outputLR").mkdir(exist_ok=True)
    Path("outputLR", name + ".labels").write_text("\n".join(map(str, pred)))
