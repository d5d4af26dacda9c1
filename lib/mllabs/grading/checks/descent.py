"""The functions of numpy_primer.py and diff.py."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np

from mllabs.grading.checks.base import (
    Case,
    Freedoms,
    FunctionCheck,
    Rng,
    Way,
    close,
    decimals,
    numbers,
)
from mllabs.grading.mistakes.descent import MISTAKES, Recipe
from mllabs.grading.programs.literals import Code, literal
from mllabs.reports.console import table
from mllabs.reports.workings import number
from mllabs.support.arrays import Floats

DIFF_FILE = "diff.py"
FILES = "numpy_primer.py", DIFF_FILE
LENGTHS = 2, 3, 1, 5, 8, 40
MEASURES: dict[
    str, Callable[[Floats], Any]
] = {  # of the change in w, which the handout leaves open
    "length": np.linalg.norm,
    "largest part": lambda change: abs(change).max(),
    "summed parts": lambda change: abs(change).sum(),
    "mean part": lambda change: abs(change).mean(),
}


class MatrixShapes(FunctionCheck):
    name = "is_valid_matrix_multiplication"
    optional = True  # the handout calls it practice
    axes = ({"shapes": 0},)
    counted = ("shapes",)
    unit = "shape"

    def cases(self, rng: Rng) -> Iterator[Case]:
        for count in 2, 2, 2, 3, 3, 4, 5:
            chain = np.array(list(pairwise(1 + rng.permutation(count + 1))))
            yield {"shapes": chain}
            for place in range(1, count):
                for change in 1, -1:
                    broken = chain.copy()
                    broken[place, 0] = chain[place, 0] + change or 7
                    yield {"shapes": broken}

    def tidied(self, case: Case) -> Case | None:
        return case if len(case["shapes"]) > 1 else None

    def ask(self, case: Case, way: Way) -> Any:
        matrices = [Code(f"np.ones(({rows}, {columns}))") for rows, columns in case["shapes"]]
        return self.program.call(self.name, matrices=matrices)

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        return close(given, all(case["shapes"][:-1, 1] == case["shapes"][1:, 0]))

    def worked(self, case: Case, way: Way, given: Any) -> str:
        pairs = [f"{a[1]} columns meet {b[0]} rows" for a, b in pairwise(case["shapes"])]
        return f"{self.accepts(case, way, True)}\n{', and '.join(pairs)}."


class SquaredError(FunctionCheck):
    name = "mean_squared_error"
    mistakes = MISTAKES
    axes = ({"y_true": 0, "y_pred": 0},)
    counted = ("y_true",)
    unit = "value"

    def cases(self, rng: Rng) -> Iterator[Case]:
        return ({"y_true": decimals(rng, n), "y_pred": decimals(rng, n)} for n in LENGTHS * 2)

    def ask(self, case: Case, way: Way) -> Any:
        return self.program.call(self.name, **case)

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        return close(given, Recipe(**changes).error(case["y_true"] - case["y_pred"]))

    def worked(self, case: Case, way: Way, given: Any) -> str:
        squares = " + ".join(f"{number(abs(d))}²" for d in case["y_true"] - case["y_pred"])
        return f"{self.stand_in(*case.values()):.6g}\n({squares}) / {len(case['y_true'])}"

    def stand_in(self, y_true: Any, y_pred: Any) -> Any:
        return Recipe().error(numbers(y_true) - numbers(y_pred))


class Step(FunctionCheck):
    name = "vectorized_gradient_descent_step"
    mistakes = MISTAKES
    axes = ({"w": 0, "gradient": 0},)
    counted = ("w",)
    unit = "weight"

    def cases(self, rng: Rng) -> Iterator[Case]:
        for n in LENGTHS:
            for alpha in 0.1, 0.25:
                yield {"w": decimals(rng, n), "gradient": decimals(rng, n), "alpha": alpha}

    def _in_order(self, values: dict[str, Any]) -> dict[str, Any]:
        return self.in_order(values, alpha=r"alpha|rate|^lr$|eta|size|^a$", gradient=r"grad|^g$|^d")

    def ask(self, case: Case, way: Way) -> Any:
        return self.program.call(self.name, **self._in_order(case))

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        return close(given, Recipe(**changes).step(*case.values()))

    def worked(self, case: Case, way: Way, given: Any) -> str:
        w, gradient, alpha = map(number, case.values())
        return f"{literal(Recipe().step(*case.values()), 6)}\n{w} - {alpha} · {gradient}"

    def stand_in(self, *arguments: Any) -> Floats:
        names = ["w", "gradient", "alpha"]
        order = self._in_order(dict.fromkeys(names)) if self.name in self.program.loaded else names
        given = dict(zip(order, map(numbers, arguments), strict=True))
        return Recipe().step(given["w"], given["gradient"], float(given["alpha"]))


class LoopedStep(Step):
    name = "looped_gradient_descent_step"
    optional = True  # the course supplies it


class Descent(FunctionCheck):
    """On f(w) = Σ a (w - c)², whose gradient is 2a (w - c)."""

    name = "gradient_descent"
    mistakes = MISTAKES
    axes = ({"w": 0, "a": 0, "c": 0},)
    counted = ("w",)
    unit = "weight"

    def readings(self) -> Freedoms:
        return {"measure": list(MEASURES)}

    def cases(self, rng: Rng) -> Iterator[Case]:
        limits = (1e-12, 1), (1e-12, 2), (1e-12, 7), (0.1, 50), (0.01, 500), (0.003, 500)
        for n, sign in (1, 1), (1, -1), (2, 1), (3, -1), (3, rng.choice([-1, 1], 3)), (6, 1):
            for epsilon, max_steps in limits:
                c, a = decimals(rng, n), rng.choice([0.5, 1, 1.5], n)
                w = (c + sign * (2 + abs(decimals(rng, n)))).round(1)
                settings = {"alpha": 0.1, "epsilon": epsilon, "max_steps": max_steps}
                yield {"w": w, "a": a, "c": c, "settings": settings}

    def ask(self, case: Case, way: Way) -> Any:
        f = Code(f"lambda w: ({literal(case['a'])} * (w - {literal(case['c'])}) ** 2).sum()")
        return self.program.call(self.name, f=f, initial_w=case["w"], **case["settings"])

    def _path(self, case: Case, way: Way, recipe: Recipe) -> tuple[list[Floats], bool]:
        """Each w on the way, and whether epsilon ended it."""
        (alpha, epsilon, max_steps), path = case["settings"].values(), [case["w"]]
        for _ in range(int(min(max_steps + recipe.extra_steps, recipe.most_steps))):
            path.append(recipe.step(path[-1], 2 * case["a"] * (path[-1] - case["c"]), alpha))
            change = (path[-1] - path[-2]) / (alpha if recipe.measures_gradient else 1)
            if recipe.uses_epsilon and MEASURES[way["measure"]](change) ** recipe.power < epsilon:
                return path, True
        return path, False

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        """It may return its history too, or alone, and may keep the w before the last step."""
        path, converged = self._path(case, way, Recipe(**changes))
        for part in map(numbers, given if isinstance(given, tuple) else [given]):
            last = part.reshape(-1)[-len(case["w"]) :] if part.size % len(case["w"]) == 0 else part
            if any(close(last, w, 1e-4) for w in path[-1 - converged :]):
                return True
        return False

    def worked(self, case: Case, way: Way, given: Any) -> str:
        path, _ = self._path(case, way, Recipe())
        steps: list[Any] = [
            [n, number(w), number(MEASURES[way["measure"]](w - v))]
            for n, (v, w) in enumerate(pairwise(path), 1)
        ]
        rows = steps if len(steps) < 7 else [*steps[:3], ["...", "", ""], *steps[-2:]]
        rule = f"w ← w - alpha · {number(2 * case['a'])} · (w - {number(case['c'])}), part by part,"
        rule += "\nuntil the change in w is below epsilon, or for max_steps steps."
        return f"{literal(path[-1], 6)}\n{rule}\n{table(['step', 'w', 'change'], rows, -1)}"


class Formula(FunctionCheck):
    """This and its derivatives are required only where there is a diff.py."""

    name = "f"
    mistakes = MISTAKES
    unit = "value"
    formulas = "e^(x²) sin x", "ln(x + 1) / (x² + 1)"

    def cases(self, rng: Rng) -> Iterator[Case]:
        return ({"x": x} for x in (np.linspace(0.5, 2.5, 8) + rng.uniform(0, 0.2, 8)).round(1))

    def terms(self, x: float, recipe: Recipe) -> tuple[float, float]:
        return np.exp(x**2) * np.sin(x), np.log(x + 1) / (x**2 + 1)

    def ask(self, case: Case, way: Way) -> Any:
        return self.program.call(self.name, **case)

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        return close(given, sum(self.terms(case["x"], Recipe(**changes))))

    def worked(self, case: Case, way: Way, given: Any) -> str:
        terms = self.terms(case["x"], Recipe())
        lines = [
            f"{formula} = {term:.6g}" for formula, term in zip(self.formulas, terms, strict=True)
        ]
        return "\n".join([f"{sum(terms):.6g}, the sum of", *lines])


class Derivative(Formula):
    name = "df_manual"
    formulas = "e^(x²) (2x sin x + cos x)", "((x² + 1) / (x + 1) - 2x ln(x + 1)) / (x² + 1)²"

    def terms(self, x: float, recipe: Recipe) -> tuple[float, float]:
        return recipe.derivative_terms(x)


class AutomaticDerivative(Derivative):
    """autograd cannot follow a stand-in. So where f is wrong, this is held to that f's slope."""

    name = "df_autograd"

    def ask(self, case: Case, way: Way) -> Any:
        slope = None
        if "f" in self.program.loaded and "f" not in self.settled:
            slope = self.program.run("(f(x + 1e-6) - f(x - 1e-6)) / 2e-6", **case)
        return super().ask(case, way), slope

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        return super().accepts(case, way, given[0]) or close(given[0], numbers(given[1]), 1e-5)

    def gave(self, case: Case, way: Way, given: Any) -> str:
        return literal(given[0], 6)


CHECKS = [MatrixShapes, SquaredError, LoopedStep, Step, Descent]
DIFF_CHECKS = [Formula, Derivative, AutomaticDerivative]
