"""Small helpers for points in the plane."""


def squared_distance(p, q):
    return sum((a - b) * (a - b) for a, b in zip(p, q, strict=True))


def centroid(points):
    return [sum(column) / len(points) for column in zip(*points, strict=True)]
