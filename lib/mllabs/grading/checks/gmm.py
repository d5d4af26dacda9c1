"""gmm_clustering, from the start that the template draws from numpy's global generator."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import numpy as np

from mllabs.grading.checks.base import Case, Freedoms, FunctionCheck, Rng, Way, numbers
from mllabs.grading.mistakes.gmm import MISTAKES, Recipe
from mllabs.grading.programs.literals import literal
from mllabs.models.mixture import Mixture, e_step
from mllabs.reports.workings import em_working
from mllabs.support.arrays import Floats

FILES = ("gmm.py",)
RIDGE = 1e-6  # a right program may add this much to each variance
LEAST_VARIANCE = 2e-3  # below it, the result hangs on how a program guards against collapse


class Mixtures(FunctionCheck):
    name = "gmm_clustering"
    mistakes = MISTAKES
    axes = ({"X": 0},)
    counted = ("X",)
    unit = "point"

    def calls(self) -> Freedoms:
        return {"points": [np.ndarray.tolist, np.array]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        def draw(points: int, k: int) -> Case:
            X = rng.normal(rng.normal(0, 0.2, 2), 0.5, (points, 2)).round(1) + 0.0
            return {"X": X, "K": k, "seed": int(rng.integers(10_000))}

        def still_moving(case: Case) -> bool:
            *_, before, last = _path(case)
            return bool(abs(_flat(last) - _flat(before)).max() > 4 * _tolerance(case))

        yield self.drawn(draw, 10, 2, suits=lambda case: _is_soft(case, 0.05))
        yield self.drawn(draw, 45, 3, suits=still_moving)

    def tidied(self, case: Case) -> Case | None:
        return case if _is_sound(case) and _tolerance(case) < 3e-3 else None

    def simpler(self, case: Case, way: Way, given: Any) -> Iterator[Case]:
        if case["K"] > 1:  # one component is just the points' mean and covariance
            yield case | {"K": 1}

    def ask(self, case: Case, way: Way) -> Any:
        code = f"np.random.seed({case['seed']})\ngmm_clustering(X, K)"
        return self.program.run(code, X=way["points"](case["X"]), K=case["K"])

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        if not isinstance(given, list | tuple) or len(given) < 2:
            return False
        right = _flat(_path(case, **changes)[-1])
        found = np.concatenate([numbers(part).ravel() for part in given[:2]])
        return found.shape == right.shape and np.allclose(
            found, right, 0, _tolerance(case, **changes)
        )

    def breaks_down(self, case: Case, way: Way, **changes: Any) -> bool:
        return not _is_sound(case, 1e-5, **changes)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        path = _path(case)
        right = path[-1].means.tolist(), path[-1].covariances.reshape(-1, 4).tolist()
        return f"{literal(right, 6)}\n{em_working(case['X'], path)}"


def _path(case: Case, **changes: Any) -> list[Mixture]:
    points = tuple(map(tuple, case["X"]))
    return _remembered_path(points, case["K"], case["seed"], Recipe(**changes))


@lru_cache(64)
def _remembered_path(points: Any, k: int, seed: int, recipe: Recipe) -> list[Mixture]:
    return list(recipe.mixtures(np.array(points), k, seed))


def _flat(mixture: Mixture) -> Floats:
    return np.concatenate([mixture.means.ravel(), mixture.covariances.ravel()])


def _is_sound(case: Case, least: float = LEAST_VARIANCE, **changes: Any) -> bool:
    """No point starts with a density so low that a guard against 0 / 0 would change it, and no
    component collapses."""
    start = Recipe(**changes).start(case["seed"], case["K"], 2)
    if (
        e_step(case["X"], start)[1].min() < -8
        or np.linalg.eigvalsh(start.covariances).min() < least
    ):
        return False
    covariances = np.array([mixture.covariances for mixture in _path(case, **changes)])
    return bool(np.isfinite(covariances).all() and np.linalg.eigvalsh(covariances).min() > least)


def _is_soft(case: Case, share: float) -> bool:
    """Whether some point ends up shared, so that a wrong density changes the result."""
    return bool(e_step(case["X"], _path(case)[-1])[0].max(axis=1).min() < 1 - share)


def _tolerance(case: Case, **changes: Any) -> float:
    plain, guarded = (_flat(_path(case, **changes | {"ridge": r})[-1]) for r in (0, RIDGE))
    return float(2e-5 + 3 * abs(plain - guarded).max())


CHECKS = [Mixtures]
