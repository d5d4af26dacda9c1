"""The two halves of an EM round. Covariances travel as flat lists of four."""

import numpy as np


def normal_pdf(X, mean, flat):
    values, vectors = np.linalg.eigh(np.reshape(flat, (2, 2)))
    turned = (X - mean) @ vectors
    along_axes = np.exp(-(turned**2) / (2 * values)) / np.sqrt(2 * np.pi * values)
    return along_axes.prod(axis=1)


def expectation(X, theta):
    table = np.column_stack([p["pi"] * normal_pdf(X, p["mu"], p["cov"]) for p in theta])
    return table / table.sum(axis=1)[:, np.newaxis]


def maximisation(X, table):
    theta = []
    for column in table.T:
        w = column / column.sum()
        mean = w @ X
        second_moment = X.T @ (X * w[:, np.newaxis])
        cov = second_moment - np.outer(mean, mean)
        theta.append({"pi": column.mean(), "mu": mean.tolist(), "cov": cov.ravel().tolist()})
    return theta
