"""The traces of the k-means and mixture labs."""

from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from mllabs.kernels.distances import all_distances
from mllabs.kernels.nearest_center import Points
from mllabs.labs.traces.shown import FIRST_ROWS
from mllabs.models.kmeans import distortion, lloyd
from mllabs.models.mixture import Mixture, e_step, em, log_gaussian
from mllabs.reports.console import paragraphs, table
from mllabs.reports.workings import em_working, exact, nearest_working, number
from mllabs.support.arrays import Floats

MORE = "--row N works one point through, and --json gives every iteration of every run."


def _points(points: Floats) -> str:
    return " ".join(
        "(" + ", ".join(f"{value:.6g}" for value in point.ravel()) + ")" for point in points
    )


@dataclass
class KMeansTrace:
    starts: dict[str, tuple[Floats, Floats]]  # each run's points and first centres

    @property
    def rows(self) -> int:
        return min(len(X) for X, _ in self.starts.values())

    def numbers(self) -> dict[str, Any]:
        return {
            key: {"start": start, "iterations": _iterations(X, start)}
            for key, (X, start) in self.starts.items()
        }

    def steps(self) -> str:
        runs = self.numbers()
        key = max(runs, key=lambda key: min(len(runs[key]["iterations"]), 3))  # the first with some
        X, start = self.starts[key]
        first = f"{key} starts from {_points(start)}.\nEach point goes to its nearest centre:"
        rows = [
            [
                n,
                " ".join(map(str, step["sizes"])),
                _points(step["centers"]),
                exact(step["distortion"]),
            ]
            for n, step in enumerate(runs[key]["iterations"], 1)
        ]
        rows[2 * FIRST_ROWS : -1] = [["...", "", "", ""]] * (len(rows) > 2 * FIRST_ROWS + 1)
        moves = table(["iteration", "cluster sizes", "new centres", "distortion J"], rows, -1)
        others = table(
            ["run", "first centres"], ([k, _points(s)] for k, (_, s) in self.starts.items()), -1
        )
        then = "Each centre then moves to the mean of its points, until no point moves:"
        return paragraphs(
            f"{first}\n{_assigned(X[:FIRST_ROWS], start)}",
            f"{then}\n{moves}\nJ is the sum of the points' squared distances from their centres.",
            others,
            MORE,
        )

    def worked(self, row: int) -> str:
        return paragraphs(
            *(
                f"Point {row + 1} of {key}, at first:\n{_assigned(X[row : row + 1], start)}"
                for key, (X, start) in self.starts.items()
            )
        )


def _assigned(X: Floats, centers: Floats) -> str:
    return nearest_working(
        X, centers, all_distances(X, centers).argmin(axis=1)[:, None] == np.arange(len(centers))
    )


def _iterations(X: Floats, start: Floats) -> list[dict[str, Any]]:
    return [
        {"sizes": np.bincount(labels, minlength=len(start)), "centers": centers}
        | {"distortion": distortion(X, centers, labels), "assignments": labels + 1}
        for centers, labels in islice(lloyd(X, start, Points(X).finder(len(start))), 1000)
    ]


@dataclass
class MixtureTrace:
    X: Floats
    starts: list[Mixture]  # by seed
    iterations: int

    @property
    def rows(self) -> int:
        return len(self.X)

    def _path(self, start: Mixture) -> list[tuple[Mixture, Floats, float]]:
        return list(islice(em(self.X, start), self.iterations + 1))

    def numbers(self) -> dict[str, Any]:
        return {
            str(seed): [
                {"pi": m.weights, "mu": m.means, "cov": m.covariances, "log_likelihood": fit}
                | ({"gamma": gamma} if m is start else {})
                for m, gamma, fit in self._path(start)
            ]
            for seed, start in enumerate(self.starts)
        }

    def steps(self) -> str:
        mixtures, _, fits = zip(*self._path(self.starts[0]), strict=True)
        rising = [[n, exact(fits[n])] for n in (0, 1, 2, 3, self.iterations)]
        rows = [[seed, _points(start.means)] for seed, start in enumerate(self.starts)]
        tables = (
            table(["iterations", "mean log-likelihood"], rising, 0),
            table(["seed", "first means"], rows, -1),
        )
        return paragraphs(f"With seed 0:\n{em_working(self.X, mixtures)}", *tables, MORE)

    def worked(self, row: int) -> str:
        x, start = self.X[row : row + 1], self.starts[0]
        densities = np.exp(log_gaussian(x, start.means, start.covariances)[0])
        pi, gamma = start.weights, e_step(self.X, start)[0][row]
        columns = pi, densities, pi * densities, gamma
        rows = (
            [k, *(f"{value:.6g}" for value in values)]
            for k, values in enumerate(zip(*columns, strict=True), 1)
        )
        working = table(
            ["k", "π_k", "N(x | μ_k, Σ_k)", "their product", "γ_k, its share of the sum"], rows, 0
        )
        return f"Point {row + 1} is x = {number(x[0])}. In the first E step with seed 0:\n{working}"
