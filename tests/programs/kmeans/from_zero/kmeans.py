# My clusters are numbered like the list of centres: 0, 1, ...
import random
from collections import defaultdict

import numpy as np


def cluster_points(data, centers):
    groups = defaultdict(list)
    for point in data:
        lengths = [np.linalg.norm(np.subtract(point, c)) for c in centers]
        groups[np.argmin(lengths)].append(point)
    print("sizes:", [len(g) for g in groups.values()])
    return groups


def reevaluate_centers(centers, groups):
    # a centre that lost all its points is dropped
    moved = []
    for key in sorted(groups):
        moved.append(np.mean(groups[key], axis=0))
    print("centres:", moved)
    return moved


def kmeans_clustering(data, K):
    before = random.sample(data, K)
    centers = random.sample(data, K)
    groups = cluster_points(data, centers)
    while not np.array_equal(before, centers):
        before = centers
        groups = cluster_points(data, centers)
        centers = reevaluate_centers(before, groups)
    return centers, groups
