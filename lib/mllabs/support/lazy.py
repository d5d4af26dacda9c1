"""Importing late, so that a small lab does not pay for a large one's packages."""

from functools import cache
from importlib import import_module
from typing import Any


def lazy_names(package: str, homes: dict[str, str]) -> tuple[list[str], Any, Any]:
    """A package's `__all__`, `__getattr__` and `__dir__`, given the names in each module."""
    home_of = {name: module for module, names in homes.items() for name in names.split()}

    def load(name: str) -> Any:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return getattr(import_module(home_of[name], package), name)

    return list(home_of), load, lambda: list(home_of)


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
    package = {"arff": "liac-arff", "PIL": "pillow", "yaml": "pyyaml"}.get(module, module)
    return f"this needs the package {package}: run `python3 -m pip install {package}`"
