"""What numba compiles in place of each function in vectors.py."""

import math
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from mllabs.kernels import vectors

STEPS_AHEAD = 6
CACHE_LINE = 64


def _compiled(loop: Any) -> None:
    overload(getattr(vectors, loop.__name__), {"forceinline": True}, strict=False)(lambda *_: loop)


@_compiled
def affine(w: Any, x: Any) -> Any:
    product = 0.0
    for j in range(len(x)):
        product += w[j] * x[j]
    return product + w[-1]


@_compiled
def subtract_scaled(w: Any, factor: Any, x: Any) -> None:
    for j in range(len(x)):
        w[j] -= factor * x[j]
    w[-1] -= factor


@_compiled
def exp(z: Any) -> Any:
    return math.exp(z)


@_compiled
def largest(a: Any) -> Any:
    highest = a[0]
    for k in range(1, len(a)):
        highest = max(highest, a[k])
    return highest


@_compiled
def total(a: Any) -> Any:
    return a.sum()


@_compiled
def exponentiate(a: Any) -> None:
    for k in range(len(a)):
        a[k] = math.exp(a[k])


@_compiled
def prefetch(X: Any, order: Any, step: Any) -> None:
    # Shuffled rows miss the cache, and waiting for them would take longer than the step.
    row = order[min(step + STEPS_AHEAD, len(order) - 1)]
    for offset in range(0, min(X.strides[0], 16 * CACHE_LINE) + CACHE_LINE, CACHE_LINE):
        _prefetch_address(X.ctypes.data + row * X.strides[0] + offset)


def _llvm_prefetch(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, flag = cgutils.voidptr_t, cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        hints = flag(0), flag(3), flag(1)  # for reading, keep it close, and it is data
        builder.call(function, [builder.inttoptr(arguments[0], pointer), *hints])
        return context.get_dummy_value()

    return types.void(types.intp), generate


_prefetch_address = intrinsic(_llvm_prefetch)
