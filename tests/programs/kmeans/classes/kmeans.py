import math
import random
from dataclasses import dataclass

VERBOSE = False


@dataclass
class RunningMean:
    x: float = 0.0
    y: float = 0.0
    count: int = 0

    def add(self, point):
        self.count += 1
        self.x += (point[0] - self.x) / self.count
        self.y += (point[1] - self.y) / self.count


def cluster_points(X: list, mu: list) -> dict:
    clusters = {k: [] for k in range(1, len(mu) + 1)}
    for x, y in X:
        ranking = sorted((math.hypot(x - cx, y - cy), k) for k, (cx, cy) in enumerate(mu, start=1))
        clusters[ranking[0][1]].append([x, y])
    return clusters


def reevaluate_centers(mu: list, clusters: dict) -> list:
    centres = []
    for k in range(1, len(mu) + 1):
        mean = RunningMean()  # an empty cluster ends up at the origin
        for point in clusters[k]:
            mean.add(point)
        centres.append((mean.x, mean.y))
    return centres


def kmeans_clustering(X, K):
    stale = random.sample(X, K)
    mu = random.sample(X, K)
    clusters = cluster_points(X, mu)
    while stale != mu:
        clusters = cluster_points(X, mu)
        stale, mu = mu, reevaluate_centers(mu, clusters)
        if VERBOSE:
            print(mu)
    return mu, clusters
