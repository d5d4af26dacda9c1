import numpy as np

MAX_EPOCHS = 500
EPSILON = 1e-4


def sigmoid(z):
    return 1 / (1 + np.exp(-z))


class LogisticRegression:
    def __init__(self, alpha):
        self.alpha = alpha

    def cost(self, X, y):
        h = np.clip(sigmoid(X @ self.b), 1e-12, 1 - 1e-12)
        return -np.sum(y * np.log(h) + (1 - y) * np.log(1 - h))

    def train(self, X, y):
        X = np.hstack([np.ones((len(X), 1)), X])
        self.b = np.zeros(X.shape[1])
        self.costs = []
        for epoch in range(MAX_EPOCHS):
            order = np.random.permutation(len(y))
            X, y = X[order], y[order]
            for xi, yi in zip(X, y, strict=True):
                self.b -= self.alpha * (sigmoid(xi @ self.b) - yi) * xi
            self.costs.append(self.cost(X, y))
            if epoch > 0 and abs(self.costs[-1] - self.costs[-2]) < EPSILON:
                break

    def predict(self, x_new):
        return int(sigmoid(self.b[0] + np.dot(self.b[1:], x_new)) > 0.5)
