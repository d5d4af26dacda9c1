"""The descent primer: vectorising a step, derivatives, and descent at three learning rates."""

import warnings
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import autograd.numpy as anp
import numpy as np
from autograd import elementwise_grad, grad

from mllabs.evaluation.step_timing import step_seconds, steps_agree
from mllabs.labs.arguments import check_argument_count
from mllabs.labs.lab import Options, Result
from mllabs.models.descent import descend
from mllabs.reports import descent_plots
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_bytes
from mllabs.reports.workings import exact
from mllabs.support.arrays import Floats
from mllabs.support.errors import Note

USAGE = "Usage: python3 run_descent.py"

INTERVAL = 0.5, 5.0
START = 4.4
LEARNING_RATES = 0.5, 0.05, 0.001
TOLERANCE = 1e-6
MAX_STEPS = 300
STEP_SIZE = 100_000


# autograd's numpy lets `grad` differentiate these.
def f(x: Any) -> Any:
    """exp(x²) sin x + ln(x + 1) / (x² + 1)"""
    return anp.exp(x**2) * anp.sin(x) + anp.log(x + 1) / (x**2 + 1)


def df_manual(x: Any) -> Any:
    """The product rule on the first term and the quotient rule on the second.

    >>> float(df_manual(0.0))
    2.0
    """
    product = anp.exp(x**2) * (2 * x * anp.sin(x) + anp.cos(x))
    quotient = ((x**2 + 1) / (x + 1) - 2 * x * anp.log(x + 1)) / (x**2 + 1) ** 2
    return product + quotient


def df_autograd(x: Any) -> Any:
    return elementwise_grad(f)(anp.array(x, float))


def diy_function(w: Any) -> Any:
    """A bowl with ripples, and so with several minima: Σ log cosh w + cos 3w."""
    return anp.sum(anp.log(anp.cosh(w)) + anp.cos(3 * w))


def derivative_picture() -> bytes:
    x = np.linspace(*INTERVAL, 600)
    return descent_plots.derivative_plot(x, f(x), df_manual(x), df_autograd(x))


@dataclass
class DescentTrace:
    paths: dict[float, Floats]
    rows = 0

    def steps(self) -> str:
        rows = [
            [
                f"{rate:g}",
                n,
                *map(exact, (w[0], diy_function(w), grad(diy_function)(w)[0], moved[0])),
            ]
            for rate, path in self.paths.items()
            for n, (w, moved) in enumerate(pairwise(path[:6]), 1)
        ]
        header = ["learning rate", "step", "w", "f(w)", "f′(w)", "w - rate · f′(w)"]
        return paragraphs(table(header, rows), "--json gives every step.")

    def numbers(self) -> dict[str, Any]:
        return {f"{rate:g}": path[:, 0] for rate, path in self.paths.items()}

    def worked(self, row: int) -> str:
        raise IndexError(row)


def run(arguments: list[str], options: Options) -> Result:
    check_argument_count(arguments, 0)
    looped, vectorized = step_seconds(5, STEP_SIZE, options.seed)
    verdict = "agree" if steps_agree(20, 100, options.seed) else "DIFFER"
    steps = f"The looped and vectorized steps {verdict} on 20 random vectors.\n"
    steps += f"On {STEP_SIZE} weights the loop takes {looped * 1e3:.2f} ms and the vectorized step "
    steps += f"{vectorized * 1e3:.3f} ms: {looped / vectorized:.0f} times faster."
    x = np.linspace(*INTERVAL, 10)
    derivatives = {"x": x, "manual": df_manual(x), "autograd": df_autograd(x)}
    rows = [[f"{value:.12g}" for value in row] for row in zip(*derivatives.values(), strict=True)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Note)  # the table says which runs converge
        gradient, start = grad(diy_function), np.array([START])
        paths = {a: descend(gradient, start, a, TOLERANCE, MAX_STEPS) for a in LEARNING_RATES}
    runs = [_outcome(rate, path) for rate, path in paths.items()]
    header = ["learning rate", "steps", "converged", "w", "f(w)"]
    outcomes = table(header, (list(run.values()) for run in runs), 0)
    text = paragraphs(
        steps,
        table(["x", "df_manual", "df_autograd"], rows, 0),
        f"Descent on log cosh w + cos 3w from w = {START}:\n{outcomes}",
    )
    folder = Path("output", "descent")
    animation = {
        folder / "derivative.png": derivative_picture,
        folder / "descent.gif": lambda: descent_plots.descent_animation(diy_function, paths),
    }
    record = {"derivative": derivatives, "descent": runs}
    return Result(
        text, {folder / "descent.json": json_bytes(record, 1)}, DescentTrace(paths), animation
    )


def _outcome(rate: float, path: Floats) -> dict[str, object]:
    converged = bool(np.linalg.norm(path[-1] - path[-2]) < TOLERANCE)
    end = {"w": float(path[-1, 0]), "f": float(diy_function(path[-1]))}
    return {"learning_rate": rate, "steps": len(path) - 1, "converged": converged, **end}
