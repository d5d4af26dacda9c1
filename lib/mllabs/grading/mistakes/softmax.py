"""Usual mistakes in the softmax regression lab."""

from typing import NamedTuple

import numpy as np

from mllabs.grading.mistakes import mistake
from mllabs.models.softmax import cross_entropy, softmax
from mllabs.support.arrays import Floats


class Recipe(NamedTuple):
    normalized_over: str = "classes"
    loss_sign: int = 1
    loss_by_cells: bool = False
    log_base: float = np.e
    step_sign: int = 1
    extra_epochs: int = 0
    penalized: bool = True
    penalties_swapped: bool = False
    penalty_sign: int = 1
    uses_tol: bool = True

    def softmax(self, scores: Floats) -> Floats:
        if self.normalized_over == "all cells":
            return softmax(scores.ravel()).reshape(scores.shape)
        return softmax(scores.T).T if self.normalized_over == "rows" else softmax(scores)

    def loss(self, targets: Floats, probabilities: Floats) -> float:
        """The mean over the rows."""
        divisor = np.log(self.log_base) * (targets.shape[1] if self.loss_by_cells else 1)
        return float(self.loss_sign * cross_entropy(targets, probabilities) / divisor)

    def penalty_gradient(self, theta: Floats, l1: bool, sign_of_zero: int) -> Floats:
        signs = np.where(theta == 0, sign_of_zero, np.sign(theta))
        return (
            self.penalized * self.penalty_sign * (signs if l1 != self.penalties_swapped else theta)
        )


FORMULA_MISTAKES = [
    mistake("softmax divides by the sum of the whole matrix", normalized_over="all cells"),
    mistake("softmax sums over the samples, not over the classes", normalized_over="rows"),
    mistake("no minus sign in the cross-entropy", loss_sign=-1),
    mistake("the loss is a mean over all cells, not over the samples", loss_by_cells=True),
    *(mistake(f"logarithms to base {base}", log_base=base) for base in (2, 10)),
]
FIT_MISTAKES = [
    mistake("the step climbs the gradient", step_sign=-1),
    mistake("one epoch too many", extra_epochs=1),
    mistake("one epoch too few", extra_epochs=-1),
    mistake("the penalty left out of the gradient", penalized=False),
    mistake("the l1 and l2 gradients swapped", penalties_swapped=True),
    mistake("the penalty subtracted, not added", penalty_sign=-1),
    mistake("tol never stops the descent", uses_tol=False),
]
