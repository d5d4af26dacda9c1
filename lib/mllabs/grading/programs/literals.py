"""Values as Python source. What a check shows is then exactly what it ran."""

from typing import Any

import numpy as np


class Code(str):
    """Source that stands for itself, such as a lambda."""


def literal(value: Any, digits: int | None = None) -> str:
    """`digits` rounds the numbers, for showing a result."""
    if isinstance(value, Code):
        return str(value)
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, np.ndarray):
        kind = ", dtype=np.uint8" * (value.dtype == np.uint8)
        return f"np.array({literal(value.tolist(), digits)}{kind})"
    if isinstance(value, dict):
        pairs = (f"{literal(key)}: {literal(item, digits)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    if isinstance(value, list | tuple):
        items = ", ".join(literal(item, digits) for item in value)
        return f"[{items}]" if isinstance(value, list) else f"({items}{',' * (len(value) == 1)})"
    if isinstance(value, float):
        text = repr(float(f"{value:.{digits}g}") if digits else value)
        return text.replace("inf", "np.inf").replace("nan", "np.nan")
    return repr(value)
