import numpy as np
from scipy import sparse


class BernoulliBayes:
    def __init__(self, pseudo=1.0):
        self.pseudo = pseudo

    def fit(self, features, targets):
        features = sparse.csr_matrix(features)
        targets = np.ravel(targets)
        self.names = np.unique(targets)
        self.offsets, self.slopes = [], []
        for name in self.names:
            own = features[targets == name]
            prior = own.shape[0] / features.shape[0]
            hits = np.asarray(own.sum(axis=0)).ravel()
            p = (hits + self.pseudo) / (own.shape[0] + 2 * self.pseudo)
            self.offsets.append(np.log(prior) + np.log1p(-p).sum())
            self.slopes.append(np.log(p) - np.log1p(-p))
        return self

    def predict(self, features):
        scores = sparse.csr_matrix(features) @ np.transpose(self.slopes) + self.offsets
        return self.names[np.argmax(scores, axis=1)]

    def telling_words(self, vocabulary, count=20):
        """For the task with two classes: the words of the positive, then of the negative."""
        order = np.argsort(self.slopes[1] - self.slopes[0])
        return [vocabulary[j] for j in order[::-1][:count]], [vocabulary[j] for j in order[:count]]


def run(train_x, train_y, test_x):
    model = BernoulliBayes().fit(train_x, train_y)
    return model.predict(test_x)
