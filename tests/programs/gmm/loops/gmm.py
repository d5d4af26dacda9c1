import json
import math

import numpy as np


def density(x, m, c):
    # c is the 2 by 2 matrix, flattened
    det = c[0] * c[3] - c[1] * c[2]
    dx = x[0] - m[0]
    dy = x[1] - m[1]
    q = (c[3] * dx * dx - (c[1] + c[2]) * dx * dy + c[0] * dy * dy) / det
    return math.exp(-0.5 * q) / (2 * math.pi * math.sqrt(det))


def gmm_clustering(X, K):
    N = len(X)
    pi, mu, cov = [], [], []
    for _ in range(K):
        pi.append(1.0 / K)
        mu.append(np.random.normal(0, 0.5, 2).tolist())
        A = np.random.normal(0, 0.5, (2, 2))
        cov.append(A.dot(A.T).reshape(4).tolist())

    for _ in range(100):
        gamma = []
        for x in X:
            row = [pi[k] * density(x, mu[k], cov[k]) for k in range(K)]
            total = sum(row)
            gamma.append([value / total for value in row])

        for k in range(K):
            Nk = sum(gamma[n][k] for n in range(N))
            pi[k] = Nk / N
            for i in range(2):
                mu[k][i] = sum(gamma[n][k] * X[n][i] for n in range(N)) / Nk
            for i in range(2):
                for j in range(2):
                    s = 0.0
                    for n in range(N):
                        s += gamma[n][k] * (X[n][i] - mu[k][i]) * (X[n][j] - mu[k][j])
                    cov[k][2 * i + j] = s / Nk
    return mu, cov


def main():
    with open("hw4_blob.json") as f:
        X = json.load(f)
    answer = {"mu": {}, "cov": {}}
    for seed in range(5):
        np.random.seed(seed)
        answer["mu"][seed], answer["cov"][seed] = gmm_clustering(X, 3)
    with open("gmm.json", "w") as f:
        json.dump(answer, f)


if __name__ == "__main__":
    main()
