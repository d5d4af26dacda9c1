import random

from geometry import centroid, squared_distance

FIRST = 1


def closest(point, means):
    """The number of the nearest mean. Of equally near ones, the last wins."""
    winner, record = None, float("inf")
    for number, mean in enumerate(means, FIRST):
        d = squared_distance(point, mean)
        if d <= record:
            winner, record = number, d
    return winner


def cluster_points(points, means):
    found = {}
    for point in points:
        found.setdefault(closest(point, means), []).append(point)
    return found


def reevaluate_centers(means, found):
    """An emptied cluster starts again from some data point."""
    everyone = [point for members in found.values() for point in members]
    return [
        centroid(found[number]) if number in found else list(random.choice(everyone))
        for number in range(FIRST, FIRST + len(means))
    ]


def kmeans_clustering(points, K):
    random.sample(points, K)
    means = random.sample(points, K)
    last, found = None, cluster_points(points, means)
    while found != last:
        means = reevaluate_centers(means, found)
        last, found = found, cluster_points(points, means)
    return means, found
