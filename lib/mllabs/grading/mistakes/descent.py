"""Usual mistakes in the descent primer."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mllabs.grading.mistakes import mistake
from mllabs.models.descent import vectorized_step
from mllabs.support.arrays import Floats


class Recipe(NamedTuple):
    error: Callable[[Floats], Any] = lambda differences: np.mean(differences**2)
    step: Callable[[Floats, Floats, float], Floats] = vectorized_step
    extra_steps: int = 0
    most_steps: float = np.inf
    uses_epsilon: bool = True
    measures_gradient: bool = False
    power: int = 1  # of the change in w, as it is compared with epsilon
    chain_rule: bool = True
    quotient_sign: int = -1
    denominator_power: int = 2

    def derivative_terms(self, x: float) -> tuple[float, float]:
        """Of e^(x²) sin x, and of ln(x + 1) / (x² + 1). The lab's own needs autograd."""
        product = np.exp(x**2) * ((2 * x if self.chain_rule else 1) * np.sin(x) + np.cos(x))
        top = (x**2 + 1) / (x + 1) + self.quotient_sign * 2 * x * np.log(x + 1)
        return product, top / (x**2 + 1) ** self.denominator_power


MISTAKES = [
    mistake("the squares summed, not averaged", error=lambda d: np.sum(d**2)),
    mistake("the mean squared, not the squares averaged", error=lambda d: np.mean(d) ** 2),
    mistake("absolute for squared differences", error=lambda d: np.mean(abs(d))),
    mistake("the root of the mean square", error=lambda d: np.mean(d**2) ** 0.5),
    mistake("half of the mean square", error=lambda d: np.mean(d**2) / 2),
    mistake("the step climbs the gradient", step=lambda w, g, alpha: w + alpha * g),
    mistake("alpha left out of the step", step=lambda w, g, alpha: w - g),
    mistake("one step too many", extra_steps=1),
    mistake("one step too few", extra_steps=-1),
    mistake("stopping after the first step, as when the old w is the new one", most_steps=1),
    mistake("epsilon never stops the descent", uses_epsilon=False),
    mistake("epsilon compared with the gradient, not with the change in w", measures_gradient=True),
    mistake("epsilon compared with the square of the change in w", power=2),
    mistake("no chain rule on e^(x²)", chain_rule=False),
    mistake("a plus in the quotient rule", quotient_sign=1),
    mistake("the quotient rule's denominator not squared", denominator_power=1),
]
