"""Usual mistakes in the Gaussian mixture lab."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from mllabs.grading.mistakes import mistake
from mllabs.labs.gmm import ITERATIONS, course_start
from mllabs.models.mixture import Mixture, e_step, m_step
from mllabs.support.arrays import Floats


class Recipe(NamedTuple):
    means_drawn_first: bool = False
    iterations: int = ITERATIONS
    root_on_determinant: bool = True
    half_in_exponent: bool = True
    updates_weights: bool = True
    updates_covariances: bool = True
    about_new_means: bool = True
    divided_by_all_rows: bool = False
    diagonal: bool = False
    ridge: float = 0  # added to each variance, which some right programs do for safety

    def start(self, seed: int, k: int, width: int) -> Mixture:
        if not self.means_drawn_first:
            return course_start(seed, k, width)
        rng = np.random.RandomState(seed)
        means, roots = rng.normal(0, 0.5, (k, width)), rng.normal(0, 0.5, (k, width, width))
        return Mixture(np.full(k, 1 / k), means, roots @ roots.swapaxes(1, 2), means[:, :0])

    def mixtures(self, X: Floats, k: int, seed: int) -> Iterator[Mixture]:
        """The start, and the mixture after each iteration."""
        yield (mixture := self.start(seed, k, X.shape[1]))
        for _ in range(self.iterations):
            gamma, _ = e_step(X, self._as_scored(mixture))
            yield (mixture := self._updated(mixture, m_step(X, gamma)))

    def _as_scored(self, mixture: Mixture) -> Mixture:
        weights, means, covariances, shares = mixture
        if not self.root_on_determinant:  # dividing by |Σ| is dividing the weight by √|Σ| too
            weights = weights / np.sqrt(np.linalg.det(covariances))
        return Mixture(weights, means, covariances / (1 if self.half_in_exponent else 2), shares)

    def _updated(self, old: Mixture, new: Mixture) -> Mixture:
        covariances, identity = new.covariances, np.eye(new.means.shape[1])
        if not self.about_new_means:
            shifts = new.means - old.means
            covariances = covariances + shifts[:, :, None] * shifts[:, None, :]
        if self.divided_by_all_rows:
            covariances = covariances * new.weights[:, None, None]
        covariances = covariances * (identity if self.diagonal else 1) + self.ridge * identity
        return new._replace(
            weights=(new if self.updates_weights else old).weights,
            covariances=covariances if self.updates_covariances else old.covariances,
        )


MISTAKES = [
    mistake("the weights never updated, or left out of the E step", updates_weights=False),
    mistake("the covariances never updated", updates_covariances=False),
    mistake("no square root on the determinant in the density", root_on_determinant=False),
    mistake("no half in the density's exponent", half_in_exponent=False),
    mistake("covariances taken about the old means", about_new_means=False),
    mistake("covariances divided by n, not by N_k", divided_by_all_rows=True),
    mistake("diagonal covariances", diagonal=True),
    mistake("another start: all means drawn before the covariances", means_drawn_first=True),
    *(
        mistake(f"{n} EM iteration{'s' * (n > 1)}, not {ITERATIONS}", iterations=n)
        for n in (1, 10, 50, ITERATIONS - 1, ITERATIONS + 1)
    ),
]
