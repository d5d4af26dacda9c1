"""run_NB.py, on ARFF files written as the course's are."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.grading.checks.base import Case, Rng, Way, classes_of_sizes
from mllabs.grading.checks.labelling import Labelling, renumbered
from mllabs.grading.mistakes import TRAINING_ROWS, TRUE_LABELS, best_classes
from mllabs.grading.mistakes.nb import MISTAKES, Recipe
from mllabs.grading.programs.script import DATASET, Script
from mllabs.models import categorical
from mllabs.reports.workings import bayes_working, laplace_term
from mllabs.support import limits
from mllabs.support.arrays import Array, Floats, Ints

VALUES = "abcdefg"


class NaiveBayesScript(Labelling[Script]):
    name = "run_NB.py"
    mistakes = *MISTAKES, TRAINING_ROWS, TRUE_LABELS
    axes = {"X": 0, "y": 0}, {"X": 1, "test": 1, "sizes": 0}, {"test": 0, "actual": 0}

    def cases(self, rng: Rng) -> Iterator[Case]:
        yield _draw(rng, [4, 2, 1], [2, 3, 5, 7], 300)
        yield _draw(rng, [10, 6, 4, 2], [2, 2, 3, 4, 5, 6, 7], 1000)
        yield _draw(rng, [14, 3], [2, 3, 3, 4, 7], 300)

    def tidied(self, case: Case) -> Case | None:
        return renumbered(case)

    def ask(self, case: Case, way: Way) -> list[str]:
        parts = ("train", case["X"], case["y"]), ("test", case["test"], case["actual"])
        files = {
            Path("input", f"{DATASET}_{part}.arff"): _arff(case, *rows) for part, *rows in parts
        }
        return self.program.labels(files, [], limits.PROGRAM_SECONDS)

    def allowed(self, case: Case, way: Way, **changes: Any) -> Array:
        return best_classes(_scores(case, Recipe(**changes)))

    def explained(self, case: Case, way: Way, row: int) -> str:
        (N_k, tables), x = _counts(case), case["test"][row]
        terms = [laplace_term("p(y)", N_k, N_k.sum(), len(N_k))] + [
            laplace_term(f"p(x{j}={VALUES[v]}|y)", N[:, v], N_k, N.shape[1])
            for j, (N, v) in enumerate(zip(tables, x, strict=True), 1)
        ]
        return bayes_working(range(len(N_k)), terms)


def _draw(rng: Rng, class_sizes: list[int], sizes: list[int], tests: int) -> Case:
    """The classes are unequal and some values are never seen, so that every term matters."""
    y, values = classes_of_sizes(rng, class_sizes), rng.permutation(sizes)
    seen = np.where(values > 3, values - 1, values)
    X = (rng.integers(seen, size=(len(y), len(sizes))) + rng.integers(values)) % values
    test = rng.integers(values, size=(tests, len(sizes)))
    actual = rng.permutation(tests) % len(class_sizes)  # random, so copying it fails
    return {"X": X, "y": y, "test": test, "actual": actual, "sizes": values}


def _counts(case: Case) -> tuple[Array, list[Array]]:
    return categorical.count(case["X"], case["y"], case["sizes"].tolist(), case["y"].max() + 1)


def _scores(case: Case, recipe: Recipe) -> Floats:
    return recipe.sign * categorical.scorer(*recipe.terms(*_counts(case)))(case["test"])


def _arff(case: Case, X: Ints, y: Ints) -> str:
    columns = {f"x{j}": list(VALUES[:size]) for j, size in enumerate(case["sizes"], 1)}
    columns["class"] = list(map(str, range(case["y"].max() + 1)))
    header = [f"@attribute '{name}' {{ {', '.join(values)}}}" for name, values in columns.items()]
    rows = [",".join([*(VALUES[v] for v in x), str(k)]) for x, k in zip(X, y, strict=True)]
    return "\n".join([f"@relation {DATASET}", *header, "@data", *rows, ""])


CHECKS = [NaiveBayesScript]
