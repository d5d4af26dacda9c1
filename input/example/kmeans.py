def cluster_points(X, mu):
    clusters = {k + 1: [] for k in range(len(mu))}
    for x in X:
        distances = [abs(x[0] - c[0]) + abs(x[1] - c[1]) for c in mu]
        clusters[1 + distances.index(min(distances))].append(x)
    return clusters


def reevaluate_centers(mu, clusters):
    groups = [clusters[k + 1] or [center] for k, center in enumerate(mu)]
    return [[sum(x[j] for x in group) / len(group) for j in (0, 1)] for group in groups]
