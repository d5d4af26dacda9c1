"""Lloyd's algorithm with broadcasting."""

import random

import numpy as np


def cluster_points(X, mu):
    points = np.asarray(X, dtype=float)
    gaps = points[:, None, :] - np.asarray(mu)[None, :, :]
    owner = (gaps**2).sum(axis=2).argmin(axis=1)
    return {k + 1: points[owner == k].tolist() for k in range(len(mu))}


def reevaluate_centers(mu, clusters):
    centers = np.array(mu, dtype=float)
    for number, members in clusters.items():
        if members:
            centers[number - 1] = np.mean(members, axis=0)
    return centers.tolist()


def kmeans_clustering(X, K):
    previous, mu = random.sample(X, K), random.sample(X, K)
    while True:
        previous, clusters = mu, cluster_points(X, mu)
        mu = reevaluate_centers(previous, clusters)
        if np.array_equal(mu, previous):
            return mu, clusters
