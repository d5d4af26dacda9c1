"""The labs as a student might write them, with a switch for each mistake.

Nothing here uses mllabs, so these files are independent of the catalogue that diagnoses them.
"""

import math
import random

import numpy as np
from scipy.special import expit
from scipy.stats import multivariate_normal


def log(value, zero=-math.inf):
    return math.log(value) if value > 0 else zero


def naive_bayes(training, test, values, classes, slip):
    """Rows are lists of codes, then a number, then the class. None is a missing code."""
    if slip == "true labels":
        return [row[-1] for row in test]
    n, labels = len(training), []
    for row in training if slip == "training rows" else test:
        scores = []
        for k in range(classes):
            own = [r for r in training if r[-1] == k]
            prior = len(own) / n if slip == "plain prior" else (len(own) + 1) / (n + classes)
            terms = [1 if slip == "no prior" else prior]
            for j, size in enumerate(values):
                if row[j] is not None:
                    count = sum(r[j] == row[j] for r in own)
                    total = {"missing counted": len(own), "all rows": n}.get(
                        slip, sum(r[j] is not None for r in own)
                    )
                    added = {
                        "+0": 0,
                        "+1": 1,
                        "+2": 2,
                        "+classes": classes,
                        "+features": len(values),
                        "+rows": n,
                    }
                    unsmoothed = slip in ("no smoothing", "zeros skipped")
                    terms.append(
                        count / total
                        if unsmoothed
                        else (count + 1) / (total + added.get(slip, size))
                    )
            score = (
                sum(terms)
                if slip == "added"
                else sum(log(t, 0 if slip == "zeros skipped" else -math.inf) for t in terms)
            )
            if row[-2] is not None:
                numbers = [r[-2] for r in own]
                variance = np.std(numbers) if slip == "deviation" else np.var(numbers)
                score -= (row[-2] - np.mean(numbers)) ** 2 / (2 * variance) + math.log(variance) / 2
            scores.append(round(-score if slip == "lowest" else score, 10))
        best = [k for k in range(classes) if scores[k] == max(scores)]
        labels.append(best[-1] if slip == "last tie" else best[0])
    return labels


def logistic(X, y, test, rate, slip):
    X, test = (np.column_stack([rows, np.full(len(rows), slip != "no bias")]) for rows in (X, test))
    w, previous = np.zeros(X.shape[1]), len(y) * math.log(2)
    rate /= len(y) if slip == "small step" else 1
    for _ in range(slip if isinstance(slip, int) else 10_000):
        if slip == "batch":
            w -= rate * X.T @ (1 / (1 + np.exp(-X @ w)) - y)
        else:
            for x, label in zip(X, y, strict=True):
                w -= rate * (expit(x @ w) - (2 * label - 1 if slip == "minus one" else label)) * x
        cost = np.logaddexp(0, (1 - 2 * y) * (X @ w)).sum()
        change = previous - cost if slip == "no abs" else abs(previous - cost)
        if change / (len(y) if slip == "mean cost" else 1) < 1e-4:
            break
        previous = cost
    return ((-1 if slip == "sign" else 1) * test @ w > (0.5 if slip == "threshold" else 0)).astype(
        int
    )


def spam(splits, vocabulary, alphas, slip):
    counts, sizes = np.zeros((2, vocabulary)), np.bincount(splits[0][1])
    for document, label in zip(*splits[0], strict=True):
        for word, count in document:
            counts[label, word] += 1 if slip in ("presence", "presence in training") else count
    results = []
    for alpha in alphas:
        alpha = {"alpha unused": 0, "add one": 1}.get(slip, alpha)
        totals = sizes if slip == "documents" else counts.sum(axis=1)
        theta = (counts + alpha) / (
            totals + alpha * {"alpha not added": 0, "alpha once": 1}.get(slip, vocabulary)
        )[:, None]
        known = (counts if slip == "unseen dropped" else theta).sum(axis=0) > 0
        for documents, labels in splits:
            right = 0
            for document, label in zip(documents, labels, strict=True):
                pairs = [
                    (w, 1 if slip in ("presence", "presence in prediction") else n)
                    for w, n in document
                    if known[w] or slip == "unseen kept"
                ]
                ham, junk = (
                    (0 if slip == "no prior" else math.log(sizes[k] / sizes.sum()))
                    + sum(n * log(theta[k, w], 0) for w, n in pairs)
                    - (0 if slip == "zeros skipped" else 1e50)
                    * sum(n for w, n in pairs if theta[k, w] == 0)
                    for k in (0, 1)
                )
                right += label == (junk > ham if slip == "ties to ham" else junk >= ham)
            share = right / len(labels)
            results.append({"fractions": share, "errors": 100 - 100 * share}.get(slip, 100 * share))
    return results


def neighbor(X, y, test, slip):
    wide, labels = X.astype(float), []
    for q in test:
        true = np.linalg.norm(wide - q, axis=1)
        distances = {
            "wrapped": np.linalg.norm(X - q, axis=1),
            "wrapped squares": np.sum((X - q) ** 2, axis=1),
            "wrapped products": np.sum(X * X, axis=1).astype(float)
            - 2 * np.dot(X, q).astype(float),
            "no norms": -wide @ q,
            "no factor": np.sum(wide**2, axis=1) - wide @ q,
            "manhattan": np.linalg.norm(wide - q, 1, axis=1),
            "farthest": -true,
        }.get(slip, true)
        row = np.flatnonzero(distances == distances.min())[-1 if slip == "last tie" else 0]
        labels.append(row if slip == "index" else y[row])
    return labels


def bernoulli(X, y, test, slip):
    classes, scores = np.unique(y), []
    for k in classes:
        counts, size = X[y == k].sum(axis=0), (y == k).sum()
        mu = (counts + 1) / (
            size + {"+1": 1, "+classes": len(classes), "+words": X.shape[1]}.get(slip, 2)
        )
        mu = {"no smoothing": counts / size, "multinomial": (counts + 1) / (counts + 1).sum()}.get(
            slip, mu
        )
        chances = np.where(test > 0, mu, 1 if slip in ("present only", "multinomial") else 1 - mu)
        chances = chances[:, X.any(axis=0)] if slip == "no smoothing" else chances
        logs = np.log(chances + (chances == 0)).sum(axis=1) - 1e50 * (chances == 0).sum(axis=1)
        scores.append(logs + (0 if slip == "no prior" else math.log(size / len(y))))
    return np.argmax(scores, axis=0) if slip == "positions" else classes[np.argmax(scores, axis=0)]


def kmeans(datasets, slip):
    answer = {"mu": {}, "clusters": {}}
    random.seed(100)
    for name, points in datasets.items():
        for k in 2, 3, 5:
            if slip != "seeded once":
                random.seed(100)
            for _ in range({"first sample": 1, "third sample": 3}.get(slip, 2)):
                mu = np.array(random.sample(points, k))
            X = np.array(points)
            mu = {
                "first points": X[:k],
                "numpy": X[np.random.RandomState(100).permutation(len(X))[:k]],
            }.get(slip, mu)
            for _ in range(slip if isinstance(slip, int) else 999):
                nearest = np.linalg.norm(
                    X[:, None] - mu, 1 if slip == "manhattan" else 2, axis=2
                ).argmin(axis=1)
                old, mu = mu, np.array([X[nearest == c].mean(axis=0) for c in range(k)])
                if (any if slip == "any centre" else all)((old == mu).all(axis=1)):
                    break
            answer["mu"][f"{name}_K={k}"] = mu.tolist()
            answer["clusters"][f"{name}_K={k}"] = {c: X[nearest == c].tolist() for c in range(k)}
    return answer


def mixture(X, slip):
    answer = {"mu": {}, "cov": {}}
    for seed in range(5):
        draws = np.random.RandomState(seed).normal(0, 0.5, 18)
        parts = (
            (draws[:6], draws[6:]) if slip == "means first" else np.hsplit(draws.reshape(3, 6), [2])
        )
        mu, cov, pi = (
            parts[0].reshape(3, 2),
            [A @ A.T for A in parts[1].reshape(3, 2, 2)],
            np.ones(3) / 3,
        )
        for _ in range(slip if isinstance(slip, int) else 100):
            gamma = np.array([pi[k] * multivariate_normal(mu[k], cov[k]).pdf(X) for k in range(3)])
            gamma /= np.sqrt(np.linalg.det(cov))[:, None] if slip == "no root" else 1
            gamma /= gamma.sum(axis=0)
            old, sizes = mu, gamma.sum(axis=1)
            mu, pi = gamma @ X / sizes[:, None], pi if slip == "fixed weights" else sizes / len(X)
            if slip != "fixed covariances":
                about = old if slip == "old means" else mu
                cov = [(gamma[k] * (X - about[k]).T) @ (X - about[k]) / sizes[k] for k in range(3)]
                cov = [np.diag(np.diag(c)) for c in cov] if slip == "diagonal" else cov
        answer["mu"][seed], answer["cov"][seed] = mu.tolist(), np.reshape(cov, (3, 4)).tolist()
    return answer
