"""The nearest-neighbour function, on pixels and a column of labels as loadmat gives them."""

import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from mllabs.grading.checks.base import Case, Freedoms, FunctionCheck, Rng, Way
from mllabs.grading.checks.labelling import Labelling, as_labels
from mllabs.grading.mistakes import TRAINING_ROWS
from mllabs.grading.mistakes.knn import MISTAKES, OVERFLOW, Recipe
from mllabs.grading.programs.faults import Fault
from mllabs.grading.programs.functions import Functions
from mllabs.reports.workings import distance_working
from mllabs.support.arrays import Array

PIXELS = 784
CONVERSION = r"""(?x) (astype\( | dtype\ *=)\ *['"]? (np\.|numpy\.)? (float|int|double|f\d)
    | np\.float\w*\( | /=?\ *25[56] | \*\ *1\."""
ORDER = {"Y": r"^y|label|class|target", "test": r"test|quer|new|^t$|^q$"}


class Neighbor(FunctionCheck, Labelling[Functions]):
    name = "nn"
    mistakes = *(m for m in MISTAKES if OVERFLOW.name not in m.name), OVERFLOW, TRAINING_ROWS
    axes = {"X": 0, "y": 0}, {"X": 1, "test": 1}, {"test": 0}

    def calls(self) -> Freedoms:
        """Floats are given only to a function whose own file converts the pixels for it."""
        converted = re.search(CONVERSION, self.definition.callers)
        return {"pixels": [float, np.uint8] if converted else [np.uint8], "labels": [(-1, 1), -1]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        # The long ones are for programs that work in batches.
        shapes = [(3, 2, 20), (5, 3, 60), (8, 2, 8), (4, 4, 4), (6, 3, 1), (1, 2, 3), (40, 6, 90)]
        for rows, width, tests in [*shapes, (12, PIXELS, 9), (5, 2, 2100), (1100, 3, 12)]:
            X, test = (rng.integers(256, size=(n, width)) for n in (rows, tests))
            test[0] = X[-1]
            y = rng.permutation(max(rows, 10))[:rows] % 10
            yield {"X": X, "y": y, "test": test}

    def names(self, case: Case, way: Way) -> Array:
        return np.arange(10)

    def ask(self, case: Case, way: Way) -> list[str]:
        X, test = (case[part].astype(way["pixels"]) for part in ("X", "test"))
        Y = case["y"].astype(np.uint8).reshape(way["labels"])
        values = self.in_order({"X": X, "Y": Y, "test": test}, **ORDER)
        code = f"{self.name}({', '.join(values)})"
        if re.search(r"\b(784|28)\b", self.definition.text):  # it may count on the course's width
            padding = f"[(0, 0), (0, {PIXELS - X.shape[1]})]"
            code = f"X, test = np.pad(X, {padding}), np.pad(test, {padding})\n{code}"
        return as_labels(self.program.run(code, **values))

    def nearest(self, case: Case, recipe: Recipe) -> Array:
        """(test rows, training rows). A program in float32 cannot tell some distances apart."""
        distances = recipe.sign * np.array([recipe.distances(case["X"], q) for q in case["test"]])
        rounding = 1e-6 * (case["X"] ** 2).sum(axis=1).max()
        return np.asarray(distances <= distances.min(axis=1, keepdims=True) + rounding)

    def allowed(self, case: Case, way: Way, **changes: Any) -> Array:
        return np.asarray(self.nearest(case, Recipe(**changes)) @ np.eye(10, dtype=bool)[case["y"]])

    def accepts(self, case: Case, way: Way, given: list[str], **changes: Any) -> bool:
        if changes.pop("right_on_floats", False):
            way = way | {"pixels": float}
            with suppress(Fault):
                return self.accepts(case, way, self.ask(case, way), **changes)
            return False
        if "written" in changes or not changes.get("gives_index"):
            return super().accepts(case, way, given, **changes)
        indices = [
            set(map(str, np.flatnonzero(row))) for row in self.nearest(case, Recipe(**changes))
        ]
        return len(given) == len(indices) and all(
            map(set.__contains__, indices, given, strict=False)
        )

    def shows(self, case: Case, way: Way, given: list[str], **changes: Any) -> bool:
        return bool({"gives_index", "right_on_floats"} & set(changes)) or super().shows(
            case, way, given, **changes
        )

    def explained(self, case: Case, way: Way, row: int) -> str:
        return distance_working(case["test"][row], case["X"], range(len(case["y"])), case["y"])


CHECKS = [Neighbor]
