"""Packages from the `all` extra, which the four core labs can do without."""

from functools import cache
from importlib import import_module
from typing import Any


@cache
def optional(module: str) -> Any:
    """The module, or None where it is not installed. For packages that only add speed."""
    try:
        return import_module(module)
    except ImportError:
        return None


def advice(error: ImportError) -> str:
    """One line that says what to install."""
    module = (error.name or "").partition(".")[0]
    if not module or module == "mllabs":
        return str(error)
    package = {"arff": "liac-arff", "PIL": "pillow"}.get(module, module)
    return f"this needs the package {package}: run `python3 -m pip install {package}`"
