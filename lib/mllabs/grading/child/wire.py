"""A student's results as JSON. Decoding builds plain data alone, whatever it is sent."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np


def encode(value: Any) -> Any:
    if isinstance(value, np.generic):
        value = float(value) if isinstance(value, np.floating) else value.item()
    if value is None or isinstance(value, (bool, int, float, str)):
        return value
    if isinstance(value, (list, set, frozenset, range, Iterator)):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if hasattr(value, "toarray"):  # scipy's sparse matrices
        value = value.toarray()
    if isinstance(value, Mapping) or _has_named_index(value):
        pairs = list(value.items())
        if default := getattr(value, "default_factory", None):
            pairs.append((None, default()))
        return {"dict": [[encode(key), encode(item)] for key, item in pairs]}
    if hasattr(value, "__array__"):
        array = np.asarray(value)
        plain = array.dtype.kind in "biuU" or array.dtype == float
        return {"array": array.tolist()} if plain else encode(array.tolist())
    return repr(value)[:200]


def _has_named_index(value: Any) -> bool:
    """pandas' counts by label are a mapping, and its column of predictions is not."""
    return hasattr(value, "iloc") and (
        value.index.name is not None or value.index.dtype.kind == "O"
    )


def decode(tagged: dict[str, Any]) -> Any:
    """An `object_hook` for json.loads."""
    if "array" in tagged:
        return np.array(tagged["array"])
    if "tuple" in tagged:
        return tuple(tagged["tuple"])
    return dict(tagged["dict"])
