import json
import math
import random


def distance(a, b):
    return math.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)


def cluster_points(X, mu):
    clusters = {}
    for k in range(1, len(mu) + 1):
        clusters[k] = []
    for x in X:
        best = 0
        smallest = distance(x, mu[0])
        for k in range(1, len(mu)):
            d = distance(x, mu[k])
            if d < smallest:
                smallest = d
                best = k
        clusters[best + 1].append(x)
    return clusters


def reevaluate_centers(mu, clusters):
    new_mu = list(mu)
    for k in range(len(mu)):
        points = clusters[k + 1]
        if len(points) == 0:
            continue  # nobody came, so it stays where it is
        sum_x = 0
        sum_y = 0
        for p in points:
            sum_x += p[0]
            sum_y += p[1]
        new_mu[k] = [sum_x / len(points), sum_y / len(points)]
    return new_mu


def kmeans_clustering(X, K):
    old = random.sample(X, K)
    mu = random.sample(X, K)
    clusters = cluster_points(X, mu)
    while mu != old:
        old = mu
        clusters = cluster_points(X, mu)
        mu = reevaluate_centers(old, clusters)
    return mu, clusters


def main():
    answer = {"mu": {}, "clusters": {}}
    for name in ["blob", "circle"]:
        with open(f"hw4_{name}.json") as f:
            X = json.load(f)
        for K in [2, 3, 5]:
            random.seed(100)
            key = f"{name}_K={K}"
            answer["mu"][key], answer["clusters"][key] = kmeans_clustering(X, K)
    with open("kmeans.json", "w") as f:
        json.dump(answer, f)


if __name__ == "__main__":
    main()
