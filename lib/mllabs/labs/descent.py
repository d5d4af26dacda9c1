"""The descent primer: vectorising a step, derivatives, and descent at three learning rates."""

import warnings
from pathlib import Path

import numpy as np
from autograd import grad

from mllabs.evaluation.step_timing import step_seconds, steps_agree
from mllabs.labs.arguments import check_count
from mllabs.labs.lab import Options, Result
from mllabs.models import calculus
from mllabs.models.descent import descend
from mllabs.reports import pictures
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_bytes
from mllabs.support.arrays import Floats
from mllabs.support.errors import Note

USAGE = "Usage: python3 run_descent.py"

INTERVAL = 0.5, 5.0
START = 4.4
LEARNING_RATES = 0.5, 0.05, 0.001
TOLERANCE = 1e-6
MAX_STEPS = 300
STEP_SIZE = 100_000


def derivative_picture() -> bytes:
    x = np.linspace(*INTERVAL, 600)
    curves = calculus.f(x), calculus.df_manual(x), calculus.df_autograd(x)
    return pictures.descent_plots.derivative_plot(x, *curves)


def run(arguments: list[str], options: Options) -> Result:
    check_count(arguments, 0)
    looped, vectorized = step_seconds(5, STEP_SIZE, options.seed)
    verdict = "agree" if steps_agree(20, 100, options.seed) else "DIFFER"
    steps = (
        f"The looped and vectorized steps {verdict} on 20 random vectors.\n"
        f"On {STEP_SIZE} weights the loop takes {looped * 1e3:.2f} ms and the vectorized step "
        f"{vectorized * 1e3:.3f} ms: {looped / vectorized:.0f} times faster."
    )
    x = np.linspace(*INTERVAL, 10)
    derivatives = {"x": x, "manual": calculus.df_manual(x), "autograd": calculus.df_autograd(x)}
    rows = [
        [f"{at:g}", f"{a:.12g}", f"{b:.12g}"]
        for at, a, b in zip(*derivatives.values(), strict=True)
    ]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", Note)  # the table says which runs converge
        gradient, start = grad(calculus.diy_function), np.array([START])
        paths = {
            rate: descend(gradient, start, rate, TOLERANCE, MAX_STEPS) for rate in LEARNING_RATES
        }
    runs = [_outcome(rate, path) for rate, path in paths.items()]
    trace = [
        [f"{rate:g}", step, float(w[0])]
        for rate, path in paths.items()
        for step, w in enumerate(path)
    ]
    text = paragraphs(
        table(["learning rate", "step", "w"], trace) if options.trace else "",
        steps,
        table(["x", "df_manual", "df_autograd"], rows, 0),
        f"Descent on log cosh w + cos 3w from w = {START}:\n"
        + table(
            ["learning rate", "steps", "converged", "w", "f(w)"],
            (list(r.values()) for r in runs),
            0,
        ),
    )
    folder = Path("output", "descent")
    animation = {
        folder / "derivative.png": derivative_picture,
        folder / "descent.gif": lambda: pictures.descent_plots.descent_animation(
            calculus.diy_function, paths
        ),
    }
    record = {"derivative": derivatives, "descent": runs}
    return Result(text, {folder / "descent.json": json_bytes(record, 1)}, animation)


def _outcome(rate: float, path: Floats) -> dict[str, object]:
    return {
        "learning_rate": rate,
        "steps": len(path) - 1,
        "converged": bool(np.linalg.norm(path[-1] - path[-2]) < TOLERANCE),
        "w": float(path[-1, 0]),
        "f": float(calculus.diy_function(path[-1])),
    }
