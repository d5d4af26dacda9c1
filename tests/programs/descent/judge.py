"""python judge.py FOLDER STYLE exits 0 if the results are allowed.

The handout fixes no result for the agreement test, the timing or diy_function, so none is judged.
"""

import ast
import cmath
import signal
import sys
from pathlib import Path
from types import ModuleType, SimpleNamespace

import autograd.numpy as anp
import numpy as np

KEPT = (ast.Import, ast.ImportFrom, ast.FunctionDef, ast.ClassDef)
CONSTANTS = ("DEFAULT_STEPS", "VERBOSE", "slope_of_f")


def load(path):
    """Run the imports, definitions and constants, but not the work on files and plots."""
    sys.dont_write_bytecode = True
    sys.path.insert(0, str(path.parent))
    for unused in ("matplotlib", "matplotlib.pyplot"):
        sys.modules[unused] = ModuleType(unused)
    sys.modules["matplotlib"].pyplot = sys.modules["matplotlib.pyplot"]
    names = {"__name__": "student"}
    for node in ast.parse(path.read_text()).body:
        constant = isinstance(node, ast.Assign) and ast.unparse(node.targets[0]) in CONSTANTS
        if constant or isinstance(node, KEPT):
            exec(compile(ast.Module([node], []), "student", "exec"), names)
    return SimpleNamespace(**names)


def same(got, want):
    return np.shape(got) == np.shape(want) and np.allclose(got, want, rtol=1e-8, atol=1e-10)


def curve(z):
    return cmath.exp(z * z) * cmath.sin(z) + cmath.log(z + 1) / (z * z + 1)


def judge_descent(primer, rng, size):
    centre, steep, start = rng.normal(size=size), rng.uniform(0.5, 2, size), rng.normal(0, 3, size)
    alpha, epsilon = rng.choice([0.02, 0.1, 0.3]), rng.choice([0.1, 1e-2, 1e-4, 1e-12])
    limit, path = int(rng.choice([0, 1, 2, 7, 60, 60])), [start]
    for _ in range(limit):
        gap = path[-1] - centre
        path.append(path[-1] - alpha * (2 * steep * gap + np.cos(path[-1])))
    allowed = []
    for norm in (1, 2, np.inf):  # Any usual norm, and either end of the step that is short enough.
        short = [k for k in range(limit) if np.linalg.norm(path[k + 1] - path[k], norm) < epsilon]
        allowed += path[short[0] : short[0] + 2] if short else path[-1:]
    got = primer.gradient_descent(
        lambda w: anp.sum(steep * (w - centre) ** 2 + anp.sin(w)),
        start.copy(),
        alpha,
        epsilon,
        limit,
    )
    assert any(same(got, w) for w in allowed)


if __name__ == "__main__":
    signal.signal(signal.SIGPROF, lambda *_: sys.exit("no end in sight"))
    signal.setitimer(signal.ITIMER_PROF, 2.5)
    folder = Path(sys.argv[1])
    primer = load(folder / "numpy_primer.py")
    diff = primer if sys.argv[2] in ("loops", "script") else load(folder / "diff.py")
    for seed in range(60):
        rng = np.random.default_rng(seed)
        sides = rng.integers(1, 5, rng.integers(2, 7))
        shapes = [[sides[i], sides[i + 1]] for i in range(len(sides) - 1)]
        valid = len(shapes) == 1 or seed % 2 == 0
        if not valid:
            i = rng.integers(1, len(shapes))
            shapes[i][0] = (shapes[i][0] + rng.integers(0, 3)) % 4 + 1
        answer = primer.is_valid_matrix_multiplication([np.ones(shape) for shape in shapes])
        assert isinstance(answer, bool | np.bool_) and answer == valid
        size, alpha = rng.integers(1, 6), rng.uniform(0.01, 2)
        a, b = rng.normal(0, 3, (2, size)) if seed % 5 else rng.integers(-5, 6, (2, size))
        assert same(primer.mean_squared_error(a.copy(), b.copy()), sum((a - b) ** 2) / size)
        for step in (primer.looped_gradient_descent_step, primer.vectorized_gradient_descent_step):
            assert same(step(a.copy(), b.copy(), alpha), a - alpha * b)
        x = rng.uniform(-0.9, 5 if seed % 2 else 1.5)
        slope = curve(complex(x, 1e-20)).imag / 1e-20  # A complex step loses no digits.
        assert same(diff.f(x), curve(x).real)
        assert same(diff.df_manual(x), slope) and same(diff.df_autograd(x), slope)
        judge_descent(primer, rng, size)
