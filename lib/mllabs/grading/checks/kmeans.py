"""The two steps of k-means. Points and centres are lists of two numbers."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np

from mllabs.grading.checks.base import (
    Case,
    Freedoms,
    FunctionCheck,
    Rng,
    Way,
    close,
    decimals,
    numbers,
)
from mllabs.grading.mistakes.kmeans import MISTAKES, Recipe
from mllabs.grading.programs.literals import literal
from mllabs.kernels.distances import all_distances
from mllabs.reports.workings import nearest_working, number
from mllabs.support.arrays import Array, Ints

FILES = ("kmeans.py",)
# The forms in which one step may hand a cluster's points to the other.
MEMBERS: dict[str, Callable[[Array], Any]] = {
    "lists": lambda points: points.tolist(),
    "arrays": list,
    "a matrix": lambda points: points,
}


def _nearest(case: Case, **changes: Any) -> Array:
    """(n, K): the centre that the recipe picks, and any other that is just as far."""
    distances = (recipe := Recipe(**changes)).distances(case["X"], case["mu"])
    return np.isclose(distances, distances[range(len(distances)), recipe.nearest(distances), None])


def _clusters(case: Case, way: Way, labels: Ints) -> dict[int, Any]:
    form = MEMBERS[way["members"]]
    return {k + way["first"]: form(case["X"][labels == k]) for k in range(len(case["mu"]))}


class Step(FunctionCheck):
    mistakes = MISTAKES
    axes = {"X": 0}, {"mu": 0}
    counted = ("X",)
    unit = "point"

    def cases(self, rng: Rng) -> Iterator[Case]:
        def draw(points: int, k: int, grid: float) -> Case:
            X = (decimals(rng, points, 2) / grid).round() * grid
            return {"X": X.round(1) + 0.0, "mu": decimals(rng, k, 2).round(grid < 1) + 0.0}

        for points, k in [(4, 2), (6, 2), (7, 3), (8, 3), (9, 5), (40, 3), (60, 5)]:
            for grid in 0.1, 0.1, 1:  # whole numbers bring ties and repeated points
                yield self.drawn(draw, points, k, grid)

    def tidied(self, case: Case) -> Case | None:
        """No cluster may end up empty, since what happens then is free."""
        nearest = _nearest(case)
        filled = nearest[nearest.sum(axis=1) == 1].any(axis=0).all()
        return case if filled and len(case["mu"]) > 1 else None


class ClusterPoints(Step):
    name = "cluster_points"

    def readings(self) -> Freedoms:
        return {"first": [1, 0], "members": list(MEMBERS)}

    def ask(self, case: Case, way: Way) -> Any:
        code = "cluster_points(X, mu), X, mu"
        return self.program.run(code, X=case["X"].tolist(), mu=case["mu"].tolist())

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        (clusters, X, mu), keys = given, range(way["first"], way["first"] + len(case["mu"]))
        if not (isinstance(clusters, dict) and close(X, case["X"]) and close(mu, case["mu"])):
            return False
        allowed = _nearest(case, **changes)
        left = list(range(len(case["X"])))
        for key, points in clusters.items():
            if key not in [*keys, None] or _form(points) not in (way["members"], "empty"):
                return False
            for point in points:
                same = [
                    n for n in left if allowed[n, keys.index(key)] and close(point, case["X"][n])
                ]
                if not same:
                    return False
                left.remove(same[0])
        return not left

    def gave(self, case: Case, way: Way, given: Any) -> str:
        clusters, *after = given
        return literal(clusters, 6) + _changes(dict(zip(["X", "mu"], after, strict=True)), case)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        distances, first = all_distances(case["X"], case["mu"]), way["first"]
        right = _clusters(case, way | {"members": "lists"}, distances.argmin(axis=1))
        return f"{literal(right)}\n{nearest_working(case['X'], case['mu'], _nearest(case), first)}"


class ReevaluateCenters(Step):
    name = "reevaluate_centers"

    def calls(self) -> Freedoms:
        first = self.carried("first", [1, 0], "cluster_points")
        return first | self.carried("members", list(MEMBERS), "cluster_points")

    def ask(self, case: Case, way: Way) -> Any:
        clusters = _clusters(case, way, _nearest(case).argmax(axis=1))
        code = "reevaluate_centers(mu, clusters), mu"
        return self.program.run(code, mu=case["mu"].tolist(), clusters=clusters)

    def _groups(self, case: Case) -> list[Array]:
        labels = _nearest(case).argmax(axis=1)
        return [case["X"][labels == k] for k in range(len(case["mu"]))]

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        recipe, (centers, mu) = Recipe(**changes), given
        right = list(map(recipe.center, self._groups(case)))
        return close(centers, right) and close(mu, right if recipe.in_place else case["mu"])

    def gave(self, case: Case, way: Way, given: Any) -> str:
        return literal(given[0], 6) + _changes({"mu": given[1]}, case)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        means = [group.mean(axis=0) for group in self._groups(case)]
        lines = [
            f"μ_{k} = ({' + '.join(map(number, group))}) / {len(group)} = {number(mean)}"
            for k, (group, mean) in enumerate(
                zip(self._groups(case), means, strict=True), way["first"]
            )
        ]
        lines.append("mu must stay as it was, since the loop compares the new centres with it.")
        return "\n".join([literal(np.array(means).tolist(), 6), *lines])


def _form(points: Any) -> str:
    if not isinstance(points, list | tuple | np.ndarray) or not numbers(points).ndim:
        return "none"
    if not len(points):
        return "empty"
    if isinstance(points, np.ndarray):
        return "a matrix"
    return "arrays" if isinstance(points[0], np.ndarray) else "lists"


def _changes(after: dict[str, Any], case: Case) -> str:
    changed = [name for name in after if not close(after[name], case[name])]
    return "".join(f"\nand changed {name} to {literal(after[name], 6)}" for name in changed)


CHECKS = [ClusterPoints, ReevaluateCenters]
