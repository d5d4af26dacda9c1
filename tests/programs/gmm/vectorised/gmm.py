"""EM for all components at once."""

import numpy as np

STEPS = 100


def gmm_clustering(X, K):
    X = np.array(X)
    means, covs = np.empty((K, 2)), np.empty((K, 2, 2))
    for k in range(K):
        means[k] = np.random.normal(0, 0.5, 2)
        root = np.random.normal(0, 0.5, (2, 2))
        covs[k] = root @ root.T
    weights = np.full(K, 1 / K)

    for _ in range(STEPS):
        gaps = X[:, None] - means
        maha = np.einsum("nki,kij,nkj->nk", gaps, np.linalg.inv(covs), gaps)
        # 2 pi is the same for every component, so it cancels
        resp = weights * np.exp(-maha / 2) / np.sqrt(np.linalg.det(covs))
        resp /= resp.sum(axis=1, keepdims=True)

        mass = resp.sum(axis=0)
        weights = mass / len(X)
        means = resp.T @ X / mass[:, None]
        gaps = X[:, None] - means
        covs = np.einsum("nk,nki,nkj->kij", resp, gaps, gaps) / mass[:, None, None]
    return means.tolist(), covs.reshape(K, 4).tolist()
