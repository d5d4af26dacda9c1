"""`python judge.py FOLDER STYLE` exits 0 if the two k-means steps give allowed results.

The loop is the template's, so the program's own copy of it is not judged. Free: numbering
from 0 or 1, ties, the order within a cluster, and where an emptied centre goes, if it is kept.
"""

import copy
import importlib
import math
import random
import signal
import sys
from pathlib import Path


def cases():
    rng = random.Random(1)
    for trial in range(150):
        count = rng.choice([1, 2, 3, 7, 20, 45])
        scale, shift = rng.choice([(1, 0), (0.01, 0), (1, 5), (3000, -900)])
        points = [[rng.gauss(shift, scale), rng.gauss(0, scale)] for _ in range(count)]
        if trial % 3 == 0:  # ties and repeated points
            points = [[float(rng.randint(-3, 3)) for _ in "xy"] for _ in range(count)]
        centres = copy.deepcopy(rng.sample(points, min(count, rng.choice([1, 2, 3, 5, 11]))))
        if trial % 10 == 0:  # a cluster with no points
            centres.insert(rng.randrange(len(centres) + 1), [1e5, 1e5])
        yield points, centres


def plain(points):
    return [[float(x), float(y)] for x, y in points]


def allowed_step(program, points, centres, first):
    given_points, given_centres = copy.deepcopy((points, centres))
    clusters = program.cluster_points(given_points, given_centres)
    numbers = range(first, first + len(centres))
    if not isinstance(clusters, dict) or not set(clusters) <= set(numbers):
        return False
    groups = [plain(clusters.get(number, [])) for number in numbers]
    if sorted(point for group in groups for point in group) != sorted(points):
        return False
    for centre, group in zip(centres, groups, strict=True):
        for point in group:
            if math.dist(point, centre) > min(math.dist(point, c) for c in centres) + 1e-11:
                return False

    moved = plain(program.reevaluate_centers(given_centres, clusters))
    # The loop reuses the points, and stops when the old centres equal the new.
    if plain(given_centres) != centres or sorted(plain(given_points)) != sorted(points):
        return False
    if len(moved) != len(centres):
        groups = [group for group in groups if group]
    return len(moved) == len(groups) and all(
        math.dist(centre, [sum(p[axis] for p in group) / len(group) for axis in (0, 1)]) < 1e-9
        for centre, group in zip(moved, groups, strict=False)
        if group
    )


def main(folder):
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGPROF, lambda *_: sys.exit(1))
    signal.setitimer(signal.ITIMER_PROF, 10)  # an endless loop is wrong
    sys.path.insert(0, str(Path(folder).resolve()))
    program = importlib.import_module("kmeans")
    return any(all(allowed_step(program, *case, first) for case in cases()) for first in (1, 0))


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1]) else 1)
