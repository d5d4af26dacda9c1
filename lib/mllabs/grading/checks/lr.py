"""run_LR.py. Its labels are judged only on the rows where every right descent agrees.

There are three kinds of case. At a tiny alpha the weights keep the direction of the first gradient,
however long descent goes on. At a usual alpha they near the optimum. And where each row comes with
both labels, the summed gradient is zero, so only a step for each example moves them at all.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from itertools import takewhile
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.grading.checks import descents
from mllabs.grading.checks.base import Case, Freedoms, Rng, Way
from mllabs.grading.checks.labelling import Labelling
from mllabs.grading.mistakes import TRAINING_ROWS, TRUE_LABELS
from mllabs.grading.mistakes.lr import MISTAKES, Recipe
from mllabs.grading.programs.script import DATASET, Script
from mllabs.reports.workings import number
from mllabs.support import limits
from mllabs.support.arrays import Array, Floats, Ints

RAW, STANDARD = "as they are", "standardised"
SCALINGS: dict[str, Callable[[Floats], Any]] = {  # what is subtracted, and what divides
    RAW: lambda X: (0, 1),
    STANDARD: lambda X: (X.mean(axis=0), X.std(axis=0)),
    "scaled to [0, 1]": lambda X: (X.min(axis=0), np.ptp(X, axis=0)),
    "scaled to [-1, 1]": lambda X: (X.min(axis=0) + np.ptp(X, axis=0) / 2, np.ptp(X, axis=0) / 2),
    "divided by their largest size": lambda X: (0, abs(X).max(axis=0)),
    "centred": lambda X: (X.mean(axis=0), 1),
    "centred and divided by their range": lambda X: (X.mean(axis=0), np.ptp(X, axis=0)),
}
TEST_ROWS = 500
TINY_ALPHA = 1e-10
SCALED_SLACK = 0.1  # a deviation may also be taken over n - 1
LARGEST_SCORE = 16  # on a training row. Far beyond it, 1 - p rounds to 0 and log fails.


class LogisticScript(Labelling[Script]):
    name = "run_LR.py"
    mistakes = *MISTAKES, TRAINING_ROWS, TRUE_LABELS
    axes = {"X": 0, "y": 0}, {"X": 1, "test": 1}, {"test": 0, "actual": 0}

    def readings(self) -> Freedoms:
        return {"scaling": list(SCALINGS)}

    def cases(self, rng: Rng) -> Iterator[Case]:
        no_bias, two_epochs = (RAW, {"bias": False}), (RAW, {"epochs": 2})
        # Without alpha, a program nears the optimum, which could pass for a scaled first step.
        own_rate = [(scaling, {"rate": _fixed_rate}) for scaling in reversed(SCALINGS)]
        others = (RAW, {"labels_follow_rows": False}), (STANDARD, {"epochs": 1})
        yield self._telling(rng, partial(_draw, rng, 7, 2, TINY_ALPHA), *own_rate, no_bias)
        yield self._telling(rng, partial(_with_level_log_p, rng), two_epochs)
        yield self._telling(rng, partial(_draw, rng, 80, 3, 0.004), two_epochs, no_bias, *others)
        yield self.drawn(_with_both_labels, rng)

    def _telling(self, rng: Rng, draw: Callable[[], Case], *faults: tuple[str, Way]) -> Case:
        """A case with test rows on which each fault is sure to show, under its scaling."""

        def rows_that_show(case: Case, scaling: str, changes: Way) -> Ints:
            wrong = self.allowed(
                case, {"scaling": RAW if "rate" in changes else scaling}, **changes
            )
            return np.flatnonzero(~(self.allowed(case, {"scaling": scaling}) & wrong).any(axis=1))[
                :20
            ]

        while True:
            case = self.drawn(draw)
            found = list(takewhile(len, (rows_that_show(case, *fault) for fault in faults)))
            if len(found) == len(faults):
                test = case["test"][np.unique(np.concatenate([np.arange(TEST_ROWS), *found]))]
                return case | {"test": test, "actual": rng.permutation(len(test)) % 2}

    def tidied(self, case: Case) -> Case | None:
        X, y = case["X"], case["y"]
        if len(set(y)) < 2 or not np.ptp(X, axis=0).all():  # a program may divide by that
            return None
        if "paired" in case:
            return case if X.max() < 4 and (X.shape, len(case["test"])) == ((8, 3), 6) else None
        weights = _ends(case, RAW).means
        return case if abs(_scaled(X, X, RAW) @ weights.T).max() < LARGEST_SCORE else None

    def ask(self, case: Case, way: Way) -> list[str]:
        parts = ("train", case["X"], case["y"]), ("test", case["test"], case["actual"])
        files = {Path("input", f"{DATASET}_{part}.csv"): _csv(*rows) for part, *rows in parts}
        seconds = limits.SLOW_PROGRAM_SECONDS if len(case["X"]) > 10 else limits.PROGRAM_SECONDS
        labels = self.program.labels(files, [np.format_float_positional(case["alpha"])], seconds)
        return ["0" if label == "-1" else label for label in labels]

    def allowed(self, case: Case, way: Way, **changes: Any) -> Array:
        low, high = _score_range(case, way["scaling"], **changes)
        return np.column_stack([low <= 0, high >= 0])

    def accepts(self, case: Case, way: Way, given: list[str], **changes: Any) -> bool:
        if "paired" not in case or "written" in changes:
            return super().accepts(case, way, given, **changes)
        if len(given) != len(case["test"]) or not set(given) <= {"0", "1"}:
            return False
        if len(set(given)) > 1:
            return not Recipe(**changes).batch
        return bool(changes) and _may_be_constant(case, way["scaling"], Recipe(**changes))

    def is_telling(self, case: Case, given: list[str]) -> bool:
        return "paired" in case or super().is_telling(case, given)

    def shows(self, case: Case, way: Way, given: list[str], **changes: Any) -> bool:
        if "paired" in case:
            return "batch" in changes
        return super().shows(case, way, given, **changes)

    def gave(self, case: Case, way: Way, given: list[str]) -> str:
        return ", ".join(given[:6]) if "paired" in case else super().gave(case, way, given)

    def worked(self, case: Case, way: Way, given: list[str] | None) -> str:
        if "paired" not in case:
            return super().worked(case, way, given)
        return (
            "both labels, in some order\n"
            "Each row comes with both labels, so the summed gradient is 0 and batch descent stays\n"
            "at b = 0. A step for each example moves b, and then x and -x get different labels."
        )

    def explained(self, case: Case, way: Way, row: int) -> str:
        scaling = way["scaling"]
        X, x = (_scaled(rows, case["X"], scaling) for rows in (case["X"], case["test"][[row]]))
        columns = f"With the columns {scaling}, " if scaling != RAW else ""
        lines = [f"{columns}[x, 1] = {number(x[0])}. The label -1 is read as y = 0."]
        if case["alpha"] == TINY_ALPHA:
            b = (case["y"] - 0.5) @ X
            lines += ["alpha is so small that p stays 1/2, so each epoch adds alpha times"]
            lines += [f"Σ (y - 1/2) [x, 1] = {number(b)} to b, in any order."]
            return "\n".join([*lines, f"That, times the test row's [x, 1], is {number(x[0] @ b)}."])
        path = descents.simulate(X, case["y"], case["alpha"], Recipe()).mean(axis=1)
        stages = {"after 1 epoch": path[1], "after 10 epochs": path[10]}
        stages["at the optimum"] = _ends(case, scaling).means[-1]
        lines += ["Each example takes b ← b - alpha (p - y) [x, 1]. On average over the shuffles,"]
        lines += [
            f"{s}, b = {number(b)} and b · [x, 1] = {number(x[0] @ b)}" for s, b in stages.items()
        ]
        return "\n".join(lines)


def _fixed_rate(alpha: float, rows: int) -> float:
    return 0.1


def _case(rng: Rng, X: Floats, y: Ints, alpha: float, tests: int) -> Case:
    """With many test rows to choose from, near the training rows' centre or near 0."""
    spreads = rng.choice([0.5, 1.5, 3], (tests, 1)) * X.std(axis=0)
    test = X.mean(axis=0) * rng.integers(2, size=(len(spreads), 1)) + rng.normal(0, spreads)
    return {"X": X.round(1) + 0.0, "y": y, "test": test.round(1) + 0.0, "alpha": alpha}


def _draw(rng: Rng, rows: int, width: int, alpha: float) -> Case:
    """Noisy, off centre, correlated and unequal in its classes. So the bias matters, and the
    weights turn as they learn."""
    causes = rng.normal(size=(rows, width))
    scores = causes @ np.r_[1, -1, rng.normal(0, 0.5, width - 2)] + rng.logistic(0, 0.7, rows)
    y = (scores + causes[:, 0] > np.quantile(scores, rng.choice([0.25, 0.75]))).astype(int)
    X = 0.7 * (causes + causes.sum(axis=1, keepdims=True) / 2) + rng.uniform(0.5, 1.2, width)
    return _case(rng, X * rng.choice([-1, 1], width), y, alpha, max(TEST_ROWS, 25 * rows))


def _with_level_log_p(rng: Rng) -> Case:
    """On these rows the cost falls briskly, while -Σ log p moves by about 1e-4 in the second
    epoch. So a program that takes the one for the other stops there."""
    columns = [-3.9, -9.7, 1.4, -0.2, 0, -3.7, 6.1, 11], [-2.3, -1.6, 0.5, -1.2, -0.4, 4, 2.4, 2.7]
    order = rng.permutation(8)
    return _case(
        rng, np.transpose(columns)[order] * rng.choice([-1, 1], 2), order // 4, 0.001, 5000
    )


def _with_both_labels(rng: Rng) -> Case:
    """The test rows lie far out on both sides, where even tiny weights outweigh the bias."""
    X = np.repeat(rng.exponential(size=(4, 3)).round(1), 2, axis=0)
    test, y = 2000.0 * np.vstack([np.eye(3), 0 - np.eye(3)]), np.arange(8) % 2
    return {"X": X, "y": y, "test": test, "actual": y[:6], "alpha": 0.01, "paired": True}


def _may_be_constant(case: Case, scaling: str, recipe: Recipe) -> bool:
    X, test = (_scaled(case[part], case["X"], scaling) for part in ("X", "test"))
    path = descents.simulate(X, case["y"], case["alpha"], recipe)
    labels = (recipe.sign * path[1:] @ test.T - recipe.threshold).round(12) > 0
    return bool((labels == labels[..., :1]).all(axis=2).any())


def _scaled(rows: Floats, training: Floats, scaling: str) -> Floats:
    """As the program sees them, with the 1 for the bias."""
    offset, unit = SCALINGS[scaling](training)
    return np.column_stack([(rows - offset) / unit, np.ones(len(rows))])


def _ends(case: Case, scaling: str, **changes: Any) -> descents.Ends:
    rows = tuple(map(tuple, _scaled(case["X"], case["X"], scaling)))
    recipe = Recipe(**changes)._replace(sign=1, threshold=0)
    return _remembered_ends(rows, tuple(case["y"]), case["alpha"], recipe)


@lru_cache(256)
def _remembered_ends(rows: Any, y: Any, alpha: float, recipe: Recipe) -> descents.Ends:
    return descents.ends(np.array(rows), np.array(y), alpha, recipe)


def _score_range(case: Case, scaling: str, **changes: Any) -> tuple[Floats, Floats]:
    recipe, slack = Recipe(**changes), SCALED_SLACK * (scaling == STANDARD)
    rows = recipe.sign * _scaled(case["test"], case["X"], scaling)
    low, high = _ends(case, scaling, **changes).score_range(rows, slack)
    return low - recipe.threshold, high - recipe.threshold


def _csv(X: Floats, y: Ints) -> str:
    """The course's file has no header, and labels of -1 and 1."""
    return "".join(
        f"{','.join(map(str, x))},{2 * k - 1}\n" for x, k in zip(X.tolist(), y, strict=True)
    )


CHECKS = [LogisticScript]
