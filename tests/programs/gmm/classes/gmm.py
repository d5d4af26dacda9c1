import numpy as np


class Component:
    """One weighted Gaussian of the mixture."""

    SPREAD = 0.5

    def __init__(self, weight):
        self.weight = weight
        self.mean = np.random.normal(0, self.SPREAD, 2)
        factor = np.random.normal(0, self.SPREAD, (2, 2))
        self.cov = factor.dot(factor.T)

    def joint(self, X):
        centred = X - self.mean
        precision = np.linalg.inv(self.cov)
        exponent = np.sum(centred.dot(precision) * centred, axis=1)
        return self.weight * np.exp(-0.5 * exponent) / np.linalg.det(2 * np.pi * self.cov) ** 0.5

    def refit(self, X, share):
        size = share.sum()
        self.weight = size / X.shape[0]
        self.mean = share.dot(X) / size
        centred = X - self.mean
        self.cov = (share * centred.T).dot(centred) / size


class Mixture:
    def __init__(self, K):
        self.parts = [Component(1 / K) for _ in range(K)]

    def step(self, X):
        joints = [part.joint(X) for part in self.parts]
        total = sum(joints)
        for part, joint in zip(self.parts, joints, strict=True):
            part.refit(X, joint / total)


def gmm_clustering(X, K, iterations=100):
    model = Mixture(K)
    for _ in range(iterations):
        model.step(np.array(X))
    mu = [part.mean.tolist() for part in model.parts]
    cov = [part.cov.flatten().tolist() for part in model.parts]
    return mu, cov
