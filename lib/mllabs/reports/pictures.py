"""Pictures that are drawn, and matplotlib imported, only once they are wanted."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from mllabs.reports import classifier_plots, data_plots, descent_plots

Picture = Callable[[], bytes]
__all__ = ["Picture", "classifier_plots", "data_plots", "descent_plots"]


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(name)
    from importlib import import_module

    return import_module(f"mllabs.reports.{name}")
