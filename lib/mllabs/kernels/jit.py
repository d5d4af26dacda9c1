"""A loop over examples, compiled by numba where that is installed and the loop repays it."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from threading import Lock
from types import FunctionType
from typing import Any

from mllabs.kernels import vectors
from mllabs.kernels.vectors import prefetch
from mllabs.support.arrays import Floats, Ints
from mllabs.support.lazy import optional

Step = Callable[..., None]
WORTH_COMPILING = 100_000  # steps that take Python about as long as numba takes to start
OPTIONS = {"nogil": True, "error_model": "numpy"}
_compiling = Lock()
_warm: set[Step] = set()  # those that have been compiled, and so cost nothing more


def for_each_example(step: Step, steps: int) -> Step:
    """loop(theta, X, y, weights, order, *rest), which is, for each i in order,
    step(theta, X[i], y[i], weights[i], *rest). `steps` is how many there may be in all."""
    numba = optional("numba") if steps >= WORTH_COMPILING or step in _warm else None
    ready: list[Step] = [] if numba else [_loop(step)]

    def loop(*arguments: Any) -> None:
        arguments = *arguments[:5], arguments[5:]
        if not ready:
            with _compiling:
                _warm.add(step)
                ready.append(_compiled(step, tuple(map(optional("numba").typeof, arguments))))
        ready[0](*arguments)

    return loop


def _loop(step: Step) -> Any:
    def loop(theta: Floats, X: Floats, y: Ints, weights: Floats, order: Ints, rest: Any) -> None:
        for place, i in enumerate(order):
            prefetch(X, order, place)
            step(theta, X[i], y[i], weights[i], *rest)

    return loop


@cache
def _compiled(step: Step, signature: tuple[Any, ...]) -> Any:
    """numba's cache notices neither damage nor an edit to a function that the loop calls. So its
    files are named after all the source, and are used only while they have their checksum."""
    from numba import njit

    from mllabs.kernels import compiled_vectors

    loop = _loop(step)
    sources = {compiled_vectors.__file__, __file__, *_declare(step)}
    with suppress(Exception):  # whatever is wrong with the cache, the loop compiles without it
        code = _checksum(sorted(map(Path, sources))).decode()
        loop.__qualname__ = f"loop{zlib.crc32(f'{code}{step.__qualname__}{signature}'.encode())}x"
        fast = njit(cache=True, **OPTIONS)(loop)
        folder, pattern = Path(fast.stats.cache_path), f"*{loop.__qualname__}*.nb?"
        seal = folder / f"{loop.__qualname__}.crc"
        if not seal.exists() or seal.read_bytes() != _checksum(sorted(folder.glob(pattern))):
            for file in folder.glob(pattern):
                file.unlink()
        fast.compile(signature)
        if fast.stats.cache_misses:
            seal.write_bytes(_checksum(sorted(folder.glob(pattern))))
        return fast
    return njit(**OPTIONS)(loop)


def _checksum(files: list[Path]) -> bytes:
    return b"%d" % zlib.crc32(b"".join(file.read_bytes() for file in files))


@cache
def _declare(function: Any) -> frozenset[str]:
    """Let compiled code call this function and those that it calls. Returns their files."""
    from numba.extending import register_jitable

    if function.__module__ == vectors.__name__:
        return frozenset([function.__code__.co_filename])
    register_jitable(forceinline=True)(function)
    named = map(function.__globals__.get, function.__code__.co_names)
    files = (_declare(called) for called in named if isinstance(called, FunctionType))
    return frozenset([function.__code__.co_filename]).union(*files)
