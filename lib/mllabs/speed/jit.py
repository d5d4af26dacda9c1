"""Compile a loop with numba, where that is installed and the loop is long enough to repay it."""

from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import Any

from mllabs.support.optional import optional
from mllabs.support.startup import skip_numbas_blas_probe

WORTH_COMPILING = 100_000  # steps that take Python about as long as numba takes to start


def compiled(loop: Callable[..., None], steps: int) -> Callable[..., None]:
    return _compile(loop) if steps >= WORTH_COMPILING and optional("numba") else loop


@cache
def _compile(loop: Callable[..., None]) -> Any:
    import_module("mllabs.speed.compiled_vectors")
    skip_numbas_blas_probe()
    njit = optional("numba").njit
    try:
        return njit(cache=True, nogil=True, error_model="numpy")(loop)
    except RuntimeError:  # neither the install nor the home folder can hold the cache
        return njit(nogil=True, error_model="numpy")(loop)
