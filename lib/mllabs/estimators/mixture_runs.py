"""Runs of EM on one set of rows, and the choice among them."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

import numpy as np

from mllabs.kernels.spectra import spectra
from mllabs.kernels.sums import one_hot
from mllabs.models.mixture import VARIANCE_FLOOR, Mixture, em, m_step
from mllabs.support.arrays import Ints, Matrix, Weights


class Run(NamedTuple):
    mixture: Mixture
    labels: Ints
    history: list[float]  # the mean log-likelihood at the start, and after each iteration
    collapsed: int  # how many directions are held up by the floor

    def merit(self) -> tuple[int, float]:
        """A collapsed component has a huge likelihood and no meaning, so such runs come last."""
        return -self.collapsed, self.history[-1]


def last_gain(history: list[float]) -> float:
    return abs(history[-1] - history[-2]) if len(history) > 1 else np.inf


class Runner(NamedTuple):
    rows: Matrix
    sizes: list[int]  # of the categorical features, which come last
    weights: Weights
    max_iterations: int

    def run(self, start: Mixture, tolerance: float, before: Sequence[float] = ()) -> Run:
        history, steps = list(before), em(self.rows, start, self.sizes, self.weights)
        for step in islice(steps, self.max_iterations + 1 - len(before)):
            history.append(step[2])
            if last_gain(history) < tolerance:
                break
        collapsed = int((spectra(step[0].covariances, VARIANCE_FLOOR)[0] < VARIANCE_FLOOR).sum())
        return Run(step[0], step[1].argmax(axis=1), history, collapsed)

    def from_clusters(self, labels: Ints, k: int, tolerance: float) -> Run:
        gamma = one_hot(labels, k) * (1 if self.weights is None else self.weights[:, None])
        start = m_step(self.rows, gamma, self.sizes)  # EM could never raise a share of 0
        shares = 0.9 * start.shares + 0.1 * start.weights @ start.shares
        return self.run(start._replace(shares=shares), tolerance)

    def finished(self, run: Run, tolerance: float) -> Run:
        is_done = last_gain(run.history) < tolerance or len(run.history) > self.max_iterations
        return run if is_done else self.run(run.mixture, tolerance, run.history[:-1])
