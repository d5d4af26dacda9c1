"""What numba compiles in place of each function in vectors.py."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, overload

from mllabs.speed import vectors

STEPS_AHEAD = 6
CACHE_LINE = 64


def _dot(a: Any, b: Any) -> Callable[..., Any]:
    def loop(a: Any, b: Any) -> Any:
        total = 0.0
        for j in range(len(a)):
            total += a[j] * b[j]
        return total

    return loop


def _add_scaled(a: Any, factor: Any, b: Any) -> Callable[..., Any]:
    def loop(a: Any, factor: Any, b: Any) -> Any:
        for j in range(len(a)):
            a[j] += factor * b[j]

    return loop


def _prefetch(X: Any, order: Any, step: Any) -> Callable[..., Any]:
    # Shuffled rows miss the cache, and waiting for them would take longer than the step.
    def loop(X: Any, order: Any, step: Any) -> Any:
        row = order[min(step + STEPS_AHEAD, len(order) - 1)]
        for offset in range(0, min(X.strides[0], 16 * CACHE_LINE) + CACHE_LINE, CACHE_LINE):
            _prefetch_address(X.ctypes.data + row * X.strides[0] + offset)

    return loop


def _llvm_prefetch(typing_context: Any, address: Any) -> Any:
    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pointer, flag = cgutils.voidptr_t, cgutils.int32_t
        kind = ir.FunctionType(ir.VoidType(), [pointer, flag, flag, flag])
        function = builder.module.declare_intrinsic("llvm.prefetch", [pointer], kind)
        for_reading, keep_close, is_data = flag(0), flag(3), flag(1)
        builder.call(
            function, [builder.inttoptr(arguments[0], pointer), for_reading, keep_close, is_data]
        )
        return context.get_dummy_value()

    return types.void(types.intp), generate


_prefetch_address = intrinsic(_llvm_prefetch)
overload(vectors.dot)(_dot)
overload(vectors.add_scaled)(_add_scaled)
overload(vectors.prefetch)(_prefetch)
