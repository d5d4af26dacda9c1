"""Softmax_Regression, whose Theta is held to a descent from its own start."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mllabs.grading.checks.base import (
    Case,
    Freedoms,
    FunctionCheck,
    Rng,
    Way,
    classes_of_sizes,
    close,
    decimals,
    numbers,
    ways,
)
from mllabs.grading.checks.labelling import renumbered
from mllabs.grading.mistakes import best_classes
from mllabs.grading.mistakes.softmax import FIT_MISTAKES, Recipe
from mllabs.grading.programs.literals import literal
from mllabs.kernels.sums import one_hot
from mllabs.models.softmax import softmax, stalls
from mllabs.reports.workings import number
from mllabs.support.arrays import Floats

MODEL = "Softmax_Regression"
ADDS_ONES = r"np\.ones|add_dummy_feature|np\.insert|PolynomialFeatures"
_ANY_PENALTY: Freedoms = {"bias": [False, True], "by rows": [False, True]}
PENALTIES: dict[str | None, Freedoms] = {
    None: {},
    "l1": _ANY_PENALTY | {"factor": [1], "sign of 0": [0, 1, -1]},
    "l2": _ANY_PENALTY | {"factor": [1, 2], "sign of 0": [0]},
}


def one_hot_of(y: Any, classes: int = 0) -> Floats:
    return np.asarray(one_hot(np.ravel(y).astype(int), classes or int(np.max(y)) + 1))


class Regression(FunctionCheck):
    """The start is free, so a fit at a rate of nearly 0 is asked for it first."""

    name = MODEL
    mistakes = FIT_MISTAKES
    axes = {"X": 0, "y": 0}, {"X": 1, "test": 1}, {"test": 0}
    counted = "X", "test"

    def calls(self) -> Freedoms:
        by_caller = re.search(ADDS_ONES, self.definition.callers)
        return {"ones given": [False, True] if by_caller else [False], "labels": [-1, (-1, 1)]}

    def readings(self) -> Freedoms:
        return {"bias first": [True, False], "summed": [False, True]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        penalized = [{"regularizer": kind, "lambd": 0.3} for kind in ("l2", "l1")]
        settings: list[dict[str, Any]] = [{"epochs": 1}, {"epochs": 3}, {"epochs": 4, "lambd": 0.5}]
        settings += [{"epochs": epochs} | penalty for epochs in (2, 6) for penalty in penalized]
        settings += [{"epochs": 60, "tol": tol} for tol in (100.0, 1e-12, 0.004)]
        settings += [{"epochs": 250, "tol": tol} for tol in (0.02, 0.01)]
        settings += [{"epochs": 20, "tol": 100.0} | penalty for penalty in penalized]
        settings += [{"epochs": 150, "tol": tol} | penalized[0] for tol in (0.002, 0.0002)]
        for sizes, width, rate in ([2, 1, 1], 2, 0.2), ([4, 3], 3, 0.1), ([9, 6, 4, 3], 3, 0.03):
            for setting in settings:
                yield self.drawn(_training, rng, sizes, width, {"learning_rate": rate} | setting)
        yield self.drawn(_training, rng, [2, 2, 1], 2, {})

    def tidied(self, case: Case) -> Case | None:
        """l1 takes a weight's sign, so no first step may be 0 but for rounding."""
        if tidy := renumbered(case):
            errors = one_hot_of(tidy["y"]) - 1 / self._shape(tidy)[1]
            steps = abs(_with_ones(tidy["X"], True).T @ errors)
            return tidy if tidy["fit"].get("regularizer") != "l1" or steps.min() > 1e-9 else None
        return None

    def simpler(self, case: Case, way: Way, given: Any) -> Iterator[Case]:
        for epochs in range(1, min(case["fit"].get("epochs", 1000), 4)):
            yield case | {"fit": case["fit"] | {"epochs": epochs}}

    def ask(self, case: Case, way: Way) -> Any:
        X, test = (
            _with_ones(case[p], True) if way["ones given"] else case[p] for p in ("X", "test")
        )
        values, answers = {"X": X, "Y": case["y"].reshape(way["labels"]), "test": test}, []
        for settings in {"learning_rate": 1e-300, "epochs": 1}, case["fit"]:
            self.program.reseed(0)
            options = "".join(f", {name}={literal(value)}" for name, value in settings.items())
            code = f"model = {MODEL}()\nmodel.fit(X, Y{options})\nmodel.Theta, model.predict(test)"
            answers.append(self.program.run(code, **values))
        (start, _), (theta, labels) = answers
        return {"start": numbers(start).round(200) + 0.0, "Theta": theta, "labels": labels}

    def _endings(self, case: Case, way: Way, start: Floats, recipe: Recipe) -> Iterator[Floats]:
        """Each Theta at which a fit may end, the plainest reading first."""
        fit = {"learning_rate": 0.01, "epochs": 1000, "tol": None, "regularizer": None} | case[
            "fit"
        ]
        X, Y = _with_ones(case["X"], way["bias first"]), one_hot_of(case["y"])
        weights = _with_ones(0 * case["X"][:1], way["bias first"]).T == 0
        for penalty in ways(PENALTIES[fit["regularizer"]]):
            path = [start]
            for _ in range(fit["epochs"] + recipe.extra_epochs):
                gradient = X.T @ (softmax(X @ path[-1]) - Y) / (1 if way["summed"] else len(X))
                if penalty:
                    is_l1 = fit["regularizer"] == "l1"
                    pull = recipe.penalty_gradient(path[-1], is_l1, penalty["sign of 0"])
                    pull = pull * penalty["factor"] * (weights | penalty["bias"])
                    gradient += fit["lambd"] * pull / (len(X) if penalty["by rows"] else 1)
                path.append(path[-1] - recipe.step_sign * fit["learning_rate"] * gradient)
            if fit["tol"] is None or not recipe.uses_tol:
                yield path[-1]
                continue
            means = np.array([Recipe().loss(Y, softmax(X @ theta)) for theta in path])
            squares = fit["lambd"] * np.array(path) ** 2 if penalty else None
            sizes = (
                [] if squares is None else [(squares * kept).sum((1, 2)) for kept in (1, weights)]
            )
            for losses in means, means * len(X):
                yield from (path[epoch] for epoch in _stops(losses, sizes, fit["tol"]))

    def _shape(self, case: Case) -> tuple[int, int]:
        return case["X"].shape[1] + 1, case["y"].max() + 1

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        theta, labels = numbers(given["Theta"]), numbers(given["labels"]).ravel()
        if not theta.shape == given["start"].shape == self._shape(case):
            return False
        endings = self._endings(case, way, given["start"], Recipe(**changes))
        best = best_classes(_with_ones(case["test"], way["bias first"]) @ theta)
        if (
            len(labels) != len(best)
            or not (best & (labels[:, None] == range(theta.shape[1]))).any(1).all()
        ):
            return False
        return any(np.allclose(theta, ending, 1e-5, 1e-6) for ending in endings)

    def breaks_down(self, case: Case, way: Way, **changes: Any) -> bool:
        """A wrong penalty may be in the error too, or not."""
        return "tol" in case["fit"] and "regularizer" in case["fit"]

    def gave(self, case: Case, way: Way, given: Any) -> str:
        return literal((given["Theta"], given["labels"]), 6)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        start = given["start"] if given else np.empty(0)
        usable = start.shape == self._shape(case) and np.isfinite(start).all()
        start = start if usable else np.zeros(self._shape(case))
        found = numbers(given["Theta"]) if usable else start
        endings = list(self._endings(case, way, start, Recipe()))
        theta = next((e for e in endings if close(found, e, 1e-4)), endings[0])
        X, test = (_with_ones(case[part], way["bias first"]) for part in ("X", "test"))
        divisor, divided = (1, "") if way["summed"] else (len(X), f" / {len(X)}")
        gradient = X.T @ (softmax(X @ start) - one_hot_of(case["y"])) / divisor
        lines = [
            literal((theta, (test @ theta).argmax(axis=1)), 6),
            f"X gets a {'first' if way['bias first'] else 'last'} column of ones, for the bias.",
            f"Theta has a row for each column, and starts at {number(start)}.",
            f"Each epoch subtracts learning_rate times Xᵀ (softmax(X Theta) - Y_one_hot){divided},",
            f"which is at first {number(gradient)}.",
        ]
        if kind := case["fit"].get("regularizer"):
            lines.append(
                f"{kind} adds lambd · {'sign(Theta)' if kind == 'l1' else 'Theta'} to that."
            )
        if "tol" in case["fit"]:
            lines.append("Descent stops once error > previous_error - tol.")
        return "\n".join([*lines, "A row's prediction is the class with the largest x · Theta."])


def _stops(losses: Floats, penalties: list[Floats], tol: float) -> Iterator[int]:
    """The epochs at which `tol` may end a fit. The error may count any part of the penalty, and
    may be taken before or after the step, which may be kept or not."""
    errors = [losses, *(losses + share * each for each in penalties for share in (0.1, 0.5, 1))]
    stops = [1 + np.r_[stalls(each[1:], each[:-1], tol), True].argmax() for each in errors]
    return (min(n, len(losses) - 1) for n in [stops[0], *range(min(stops) - 1, max(stops) + 3)])


def _training(rng: Rng, sizes: list[int], width: int, fit: dict[str, Any]) -> Case:
    X, test = decimals(rng, sum(sizes), width), decimals(rng, 6, width)
    return {"X": X, "y": classes_of_sizes(rng, sizes), "test": test, "fit": fit}


def _with_ones(X: Floats, first: bool) -> Floats:
    return np.insert(X, 0 if first else X.shape[1], 1, axis=1)
