import numpy as np


class NearestNeighbour:
    """Keeps the examples; a tie is settled by lot."""

    def __init__(self):
        self.rng = np.random.default_rng()

    def fit(self, examples, targets):
        self.examples = np.asarray(examples, dtype=float)
        self.targets = np.asarray(targets).reshape(-1)
        self.half_norms = 0.5 * np.square(self.examples).sum(axis=1)
        return self

    def predict(self, queries):
        closeness = np.asarray(queries, dtype=float) @ self.examples.T - self.half_norms
        picks = [self.rng.choice(np.flatnonzero(row == row.max())) for row in closeness]
        return self.targets[picks].reshape(-1, 1)


def classify(examples, targets, queries):
    model = NearestNeighbour().fit(examples, targets)
    return model.predict(queries)
