"""Compile a loop with numba, where that is installed and the loop is long enough to repay it."""

import sys
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from mllabs.support.optional import optional

WORTH_COMPILING = 100_000  # steps that take Python about as long as numba takes to start


def compiled(loop: Callable[..., None], steps: int) -> Callable[..., None]:
    return _compile(loop) if steps >= WORTH_COMPILING and optional("numba") else loop


@cache
def _compile(loop: Callable[..., None]) -> Any:
    import_module("mllabs.speed.compiled_vectors")
    _skip_blas_probe()
    njit = optional("numba").njit
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(loop)
    except RuntimeError:  # neither the install nor the home folder can hold the cache
        return njit(nogil=True, error_model="numpy")(loop)


def _skip_blas_probe() -> None:
    """numba imports scipy.linalg only to see whether its np.correlate can use BLAS, which takes
    a quarter of the logistic lab's time. Without it, that one function uses a plain loop."""
    probed = "scipy.linalg.cython_blas"
    if "scipy.linalg" not in sys.modules and probed not in sys.modules:
        sys.modules[probed] = None  # type: ignore[assignment]  # makes its import fail at once
        try:
            optional("numba.np.arraymath")
        finally:
            del sys.modules[probed]
