"""The newsgroups classifier, on sparse rows that are sorted by class as the course's are."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mllabs.grading.checks.base import Case, Freedoms, FunctionCheck, Rng, Way
from mllabs.grading.checks.knn import ORDER
from mllabs.grading.checks.labelling import Labelling, as_labels, renumbered
from mllabs.grading.mistakes import POSITIONS, TRAINING_ROWS, best_classes
from mllabs.grading.mistakes.news import MISTAKES, Recipe
from mllabs.grading.programs.functions import Functions
from mllabs.models import multinomial
from mllabs.reports.workings import bayes_working, presence_terms, prior_term
from mllabs.support.arrays import Array

GROUPS, WORDS = 20, 61188
LABELS_LOWERED = r"(label\w*|\b[yY]\w*|\)|\]) *-=? *1\b"


class Newsgroups(FunctionCheck, Labelling[Functions]):
    name = "naive_bayes"
    mistakes = *MISTAKES, TRAINING_ROWS, POSITIONS
    axes = {"X": 0, "y": 0}, {"X": 1, "test": 1}, {"test": 0}

    def calls(self) -> Freedoms:
        """The caller's own preparation of the data is free too."""
        lowered = re.search(LABELS_LOWERED, self.definition.callers)
        only_twenty = re.search(r"\b2[01]\b", self.definition.text)
        return {
            "form": ["csc_matrix", "csr_matrix", "dense"],
            "labels": [(-1, 1), -1],
            "first": [1, 0] if lowered else [1],
            "two classes": [(1, 2), (0, 1), (-1, 1), *[None] * bool(only_twenty)],
        }

    def cases(self, rng: Rng) -> Iterator[Case]:
        def draw(sizes: Any, width: int, tests: int) -> Case:
            y = np.repeat(np.arange(len(sizes)), rng.permutation(sizes))
            X = rng.random((len(y), width)) < rng.uniform(0.1, 0.8, (len(sizes), width))[y]
            return {"X": X * 1, "y": y, "test": rng.integers(2, size=(tests, width))}

        for sizes in [4, 2, 1], [5, 2, 1], [3, 2, 2, 1], [5, 2], [4, 3]:
            yield draw(sizes, 6, 40)
        yield draw([20, 9, 4], 10, 300)
        yield from (draw(rng.integers(2, most, GROUPS), 12, 150) for most in (4, 9))
        yield draw([3, 3, 3], 1500, 8)  # a product of this many probabilities is 0

    def tidied(self, case: Case) -> Case | None:
        return renumbered(case)

    def names(self, case: Case, way: Way) -> Array:
        if (classes := case["y"].max() + 1) == 2 and way["two classes"]:
            return np.array(way["two classes"])
        return np.asarray(way["first"] + np.arange(classes))

    def ask(self, case: Case, way: Way) -> list[str]:
        Y = self.names(case, way)[case["y"]].reshape(way["labels"])
        values = {"X": case["X"] * 1.0, "Y": Y if Y.min() < 0 else Y.astype(np.uint8)}
        values, lines = self.in_order(values | {"test": case["test"] * 1.0}, **ORDER), []
        if (form := way["form"]) != "dense":
            lines += [f"from scipy.sparse import {form}", f"X, test = {form}(X), {form}(test)"]
            if self._width(case) == WORDS:
                lines += [f"X.resize({len(Y)}, {WORDS})", f"test.resize(test.shape[0], {WORDS})"]
        lines.append(f"{self.name}({', '.join(values)})")
        return as_labels(self.program.run("\n".join(lines), **values))

    def _width(self, case: Case) -> int:
        """A function may count on the course's vocabulary."""
        return WORDS if re.search(r"\b61_?188\b", self.definition.text) else case["X"].shape[1]

    def _padded(self, case: Case, way: Way) -> list[Array]:
        extra = 0 if way["form"] == "dense" else self._width(case) - case["X"].shape[1]
        return [np.pad(case[part] * 1.0, [(0, 0), (0, extra)]) for part in ("X", "test")]

    def _scores(self, case: Case, way: Way, recipe: Recipe) -> Array:
        X, test = self._padded(case, way)
        return recipe.scores(X, case["y"], test)

    def allowed(self, case: Case, way: Way, **changes: Any) -> Array:
        return best_classes(self._scores(case, way, Recipe(**changes)))

    def applies(self, case: Case, way: Way) -> bool:
        """A function may know only the twenty groups."""
        return bool(way["two classes"] or case["y"].max() + 1 == GROUPS)

    def breaks_down(self, case: Case, way: Way, **changes: Any) -> bool:
        """A class of one row has none left after a slice, and programs differ over that."""
        return "sizes_count_last_row" in changes and np.bincount(case["y"]).min() == 1

    def explained(self, case: Case, way: Way, row: int) -> str:
        X, test = self._padded(case, way)
        N_k, N_kj = multinomial.count(X, case["y"], case["y"].max() + 1)
        terms = presence_terms(test[row], N_k, N_kj, [f"x{j + 1}" for j in range(X.shape[1])])
        return bayes_working(self.names(case, way).tolist(), [prior_term(N_k), *terms])


CHECKS = [Newsgroups]
