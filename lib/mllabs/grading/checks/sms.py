"""Multinomial_NB, of the notebook. sms_functions.py has the other handout's four functions."""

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
    numbers,
)
from mllabs.grading.checks.spam import (
    estimate,
    estimate_worked,
    has_both_classes,
    with_long_documents,
    word_counts,
)
from mllabs.grading.mistakes import best_classes
from mllabs.grading.mistakes.sms import MISTAKES
from mllabs.grading.mistakes.spam import Recipe
from mllabs.grading.programs.literals import literal
from mllabs.models.softmax import log_softmax, softmax
from mllabs.support.arrays import Floats

LABELS = (0, 1), ("ham", "spam")


class MultinomialClass(FunctionCheck):
    name = "Multinomial_NB"
    mistakes = MISTAKES
    axes = {"test": 0}, {"X": 0, "y": 0}, {"X": 1, "test": 1}
    counted = "X", "test"

    def calls(self) -> Freedoms:
        return {"labels": LABELS, "shape": [-1, (-1, 1)]}

    def readings(self) -> Freedoms:
        """The handout gives no formula for the prior."""
        return {"prior adds": ["nothing", "1", "alpha"], "base": [np.e, 2, 10]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        for sizes, words, tests in (
            ([2, 1], 3, 4),
            ([4, 1], 4, 2),
            ([3, 2], 2, 1),
            ([20, 7], 12, 60),
        ):
            for alpha in 0.5, 2.0, 0.001, 1.0:
                X, test = word_counts(rng, sum(sizes), words), word_counts(rng, tests, words)
                yield {"X": X, "y": classes_of_sizes(rng, sizes), "test": test, "alpha": alpha}
        # Without smoothing, every word is seen in both classes, since log 0 is left open.
        plain = {"X": 1 + word_counts(rng, 5, 3), "test": word_counts(rng, 3, 3), "alpha": 0.0}
        yield plain | {"y": classes_of_sizes(rng, [3, 2])}
        long = {"X": word_counts(rng, 7, 4), "y": classes_of_sizes(rng, [4, 3]), "alpha": 1.0}
        yield with_long_documents(rng, long)

    def tidied(self, case: Case) -> Case | None:
        return has_both_classes(case) if case["X"].shape[1] > 1 else None

    def _methods(self, case: Case) -> list[str]:
        """predict_proba is extra credit, and may fail on a long message, whose probability is 0."""
        written = "predict_proba" in self.definition.members and case["test"].max() < 100
        return ["predict_log_proba", "predict", *["predict_proba"] * bool(written)]

    def ask(self, case: Case, way: Way) -> Any:
        alpha = "" if case["alpha"] == 1 else f"alpha={case['alpha']}"  # 1 is the default
        results = ", ".join(f"model.{method}(test)" for method in self._methods(case))
        Y = np.array(way["labels"])[case["y"]].reshape(way["shape"])
        code = f"model = {self.name}({alpha})\nmodel.fit(X, Y)\n{results}"
        return self.program.run(code, X=case["X"], Y=Y, test=case["test"])

    def _scores(self, case: Case, way: Way, **changes: Any) -> Floats:
        prior, theta = estimate(case, **changes)
        added = {"nothing": 0, "1": 1, "alpha": case["alpha"]}[way["prior adds"]]
        prior = (prior * len(case["y"]) + added) / (len(case["y"]) + 2 * added)
        return Recipe(**changes)._replace(sign=1).scores(case["test"] * 1.0, prior, theta)

    def accepts(
        self, case: Case, way: Way, given: Any, normalized: bool = False, **changes: Any
    ) -> bool:
        (logs, labels, *probabilities), scores = given, self._scores(case, way, **changes)
        if not close(
            logs, (log_softmax(scores) if normalized else scores) / np.log(way["base"]), 1e-5
        ):
            return False
        labels, best = (
            np.ravel(np.array(labels, object)),
            best_classes(scores * changes.get("sign", 1)),
        )
        named = labels[:, None] == np.array(way["labels"], object)
        if len(labels) != len(best) or not (named & best).any(axis=1).all():
            return False
        return all(
            found is None
            or close(np.log(numbers(found)), scores, 1e-5)
            or close(found, softmax(scores), 1e-5)
            for found in probabilities
        )

    def breaks_down(self, case: Case, way: Way, normalized: bool = False, **changes: Any) -> bool:
        return not estimate(case, **changes)[1].all()

    def worked(self, case: Case, way: Way, given: Any) -> str:
        scores = self._scores(case, way)
        right = scores / np.log(way["base"]), np.array(way["labels"])[scores.argmax(axis=1)]
        lines = [
            literal((*right, np.exp(scores))[: len(self._methods(case))], 6),
            estimate_worked(case),
        ]
        if way["prior adds"] != "nothing":
            lines.append(
                f"Your prior adds {way['prior adds']} to each class's count, which is allowed."
            )
        lines.append("Class k scores log p(k) + Σ_w x_w log p(word w|k), which is not normalised.")
        return "\n".join(
            [*lines, "predict takes the highest score, and predict_proba is exp of each."]
        )


CHECKS = [MultinomialClass]
