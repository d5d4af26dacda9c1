"""`python judge.py FOLDER STYLE` exits 0 if `gmm_clustering` matches 100 rounds of plain EM.

Runs in which a density underflows or a component collapses have no one answer, and are left out.
"""

import importlib
import signal
import sys
from pathlib import Path

import numpy as np


def cases():
    rng = np.random.default_rng(2)
    for seed, count in enumerate([3, 2, 3, 1, 4, 3, 2, 3, 2, 3, 3, 2]):
        size = int(rng.integers(60, 110))
        # Overlapping blobs converge slowly, so that the start and the number of rounds show.
        centres = rng.normal(0, [0.15, 0.4, 0.9][seed % 3], (count, 2))
        noise = rng.normal(0, 0.3, (size, 2)) @ [[1, rng.uniform(-1, 1)], [0, 1]]
        yield seed, centres[rng.integers(count, size=size)] + noise, count


def fit(points, count, seed):
    rng = np.random.RandomState(seed)
    parts = []
    for _ in range(count):
        mean, factor = rng.normal(0, 0.5, 2), rng.normal(0, 0.5, (2, 2))
        parts.append((1 / count, mean, factor @ factor.T))
    for _ in range(100):
        joints = []
        for weight, mean, cov in parts:
            gaps = points - mean
            squares = (gaps @ np.linalg.inv(cov) * gaps).sum(axis=1)
            joints.append(weight * np.exp(-squares / 2) / (2 * np.pi * np.linalg.det(cov) ** 0.5))
        total = sum(joints)
        if total.min() < 1e-200:
            return None
        parts = []
        for joint in joints:
            share = joint / total
            mean = share @ points / share.sum()
            cov = (points - mean).T * share @ (points - mean) / share.sum()
            if not np.linalg.eigvalsh(cov)[0] > 1e-5:
                return None
            parts.append((share.mean(), mean, cov))
    return [mean for _, mean, _ in parts], [cov.ravel() for _, _, cov in parts]


def main(folder):
    sys.dont_write_bytecode = True
    signal.signal(signal.SIGPROF, lambda *_: sys.exit(1))
    signal.setitimer(signal.ITIMER_PROF, 10)  # an endless loop is wrong
    sys.path.insert(0, str(Path(folder).resolve()))
    program = importlib.import_module("gmm")
    for seed, points, count in cases():
        expected = fit(points, count, seed)
        if expected is None:
            continue
        np.random.seed(seed)
        for got, right in zip(
            program.gmm_clustering(points.tolist(), count), expected, strict=True
        ):
            if np.shape(got) != np.shape(right) or not np.allclose(got, right, rtol=0, atol=1e-8):
                return False
    return True


if __name__ == "__main__":
    sys.exit(0 if main(sys.argv[1]) else 1)
