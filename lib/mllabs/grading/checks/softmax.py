"""The three functions of the softmax regression notebook. softmax_model.py has its class."""

from collections.abc import Iterator
from contextlib import suppress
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
)
from mllabs.grading.checks.labelling import renumbered
from mllabs.grading.checks.softmax_model import MODEL, Regression, one_hot_of
from mllabs.grading.mistakes.softmax import FORMULA_MISTAKES, Recipe
from mllabs.grading.programs.faults import Fault
from mllabs.grading.programs.literals import Code, literal
from mllabs.models.softmax import softmax
from mllabs.reports.workings import number
from mllabs.support.arrays import Floats

CLASS_SIZES = [2, 1], [2, 1, 1], [1, 1, 1], [3, 2, 2, 1], [14, 9, 7]


class OneHot(FunctionCheck):
    name = "one_hot_labels"
    axes = ({"y": 0},)
    counted = ("y",)
    unit = "label"

    def cases(self, rng: Rng) -> Iterator[Case]:
        return ({"y": classes_of_sizes(rng, sizes)} for sizes in CLASS_SIZES * 3)

    def tidied(self, case: Case) -> Case | None:
        return renumbered(case)

    def ask(self, case: Case, way: Way) -> Any:
        classes = {"classes": case["y"].max() + 1} if self.definition.required > 1 else {}
        return self.program.call(self.name, Y=case["y"], **classes)

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        return close(given, one_hot_of(case["y"]))

    def worked(self, case: Case, way: Way, given: Any) -> str:
        rule = "There is a column for each class, and row i has its 1 in column Y[i]."
        return f"{literal(one_hot_of(case['y']))}\n{rule}"

    def stand_in(self, Y: Any, classes: int = 0) -> Floats:
        return one_hot_of(Y, classes)


class Softmax(FunctionCheck):
    name = "softmax"
    mistakes = FORMULA_MISTAKES
    axes = {"score": 0}, {"score": 1}
    counted = ("score",)

    def calls(self) -> Freedoms:
        """The handout speaks of one sample. A function whose class gives it many must take many."""
        seen: list[int] = []

        def spy(score: Any, *others: Any) -> Code:
            seen.append(np.squeeze(score).ndim)
            return Code("1 / 0")  # which ends the fit

        if MODEL in self.program.loaded:
            self.program.stand_ins = {self.name: spy, OneHot.name: one_hot_of}
            with suppress(Fault):
                self.program.run(f"{MODEL}().fit(np.eye(4, 2), np.arange(4) % 3, epochs=2)")
            self.program.stand_ins = {}
        return {"many": [max(seen) > 1] if seen else [True, False]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        for shape in [(2, 3), (3, 2), (3, 3), (5, 4), (20, 3)] * 2:
            yield {"score": decimals(rng, *shape, most=3)}

    def tidied(self, case: Case) -> Case | None:
        return case if min(case["score"].shape) > 1 else None

    def _score(self, case: Case, way: Way) -> Any:
        return case["score"] if way["many"] else case["score"][0]

    def ask(self, case: Case, way: Way) -> Any:
        return self.program.call(self.name, score=self._score(case, way))

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        return close(given, Recipe(**changes).softmax(self._score(case, way)), 1e-4)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        score = self._score(case, way)
        lines = [
            f"exp{number(row)} = {number(np.exp(row))}, over its sum {number(np.exp(row).sum())}"
            for row in np.atleast_2d(score)
        ]
        return "\n".join([literal(softmax(score), 6), *lines])

    def stand_in(self, score: Any, *others: Any) -> Floats:
        return softmax(numbers(score))


class CrossEntropy(FunctionCheck):
    name = "cross_entropy_loss"
    mistakes = FORMULA_MISTAKES
    axes = ({"Y": 0, "P": 0},)
    counted = ("Y",)

    def readings(self) -> Freedoms:
        return {"summed": [False, True]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        for sizes in CLASS_SIZES * 2:
            tenths = 1 + rng.multinomial(
                10 - len(sizes), np.ones(len(sizes)) / len(sizes), sum(sizes)
            )
            yield {"Y": one_hot_of(classes_of_sizes(rng, sizes)), "P": tenths / 10}

    def ask(self, case: Case, way: Way) -> Any:
        return self.program.call(self.name, Y_one_hot=case["Y"], Y_proba=case["P"])

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        mean = Recipe(**changes).loss(case["Y"], case["P"])
        return close(given, mean * len(case["Y"]) if way["summed"] else mean, 3e-4)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        mean, rows = Recipe().loss(case["Y"], case["P"]), len(case["Y"])
        logs = " + ".join(f"log {number(p)}" for p in case["P"][case["Y"] == 1])
        return f"{mean:.6g}, or {mean * rows:.6g} if summed\n-({logs}) / {rows}"

    def stand_in(self, Y_one_hot: Any, Y_proba: Any, *others: Any) -> float:
        return Recipe().loss(np.atleast_2d(Y_one_hot), np.atleast_2d(Y_proba))


CHECKS = [OneHot, Softmax, CrossEntropy, Regression]
