"""What a reader is told: the user's options, and what training knows of a new file."""

from collections.abc import Sequence, Set
from typing import NamedTuple

from mllabs.support.errors import Report, UsageError, quoted, refuse
from mllabs.tables.examples import Examples, Source
from mllabs.tables.letters import fold_case

ONE_COLUMN = "\x1f"  # a separator that no text holds
SEPARATORS = {"tab": "\t", "\\t": "\t", "space": " ", "none": ONE_COLUMN}


class Reading(NamedTuple):
    """Where one of these is None, the file is left to show it."""

    encoding: str = "utf-8"
    header: bool | None = None
    separator: str | None = None
    skip: int | None = None  # the lines above the table
    missing: Sequence[str] = ()  # further marks of a missing value
    decimal: str | None = None  # the decimal mark
    report: Report = refuse


class Expected(NamedTuple):
    names: Sequence[str] = ()
    classes: Set[str] = frozenset()  # with their case folded
    values: Set[str] = frozenset()  # likewise: the classes, and the features' categories
    lone_kind: str | None = None  # of the feature, if there is only one


PLAIN, NOTHING = Reading(), Expected()


def expecting(source: Source, classes: list[str], kinds: list[str], values: list[str]) -> Expected:
    folded = {fold_case(name) for name in classes}
    lone_kind = kinds[0] if len(kinds) == 1 else None
    return Expected(source.names, folded, folded | set(map(fold_case, values)), lone_kind)


def expecting_more(training: Examples, source: Source) -> Expected:
    columns = getattr(training.X, "columns", [])
    values = [value for c in columns if c.kind == "categorical" for value in c.categories.values]
    return expecting(source, training.labels.values, [c.kind for c in columns], values)


def separator_named(name: str) -> str:
    separator = SEPARATORS.get(name.lower(), name)
    if len(separator) != 1 or separator in '"\r\n\0' or separator.isalnum():
        raise UsageError(f"the separator {quoted(name)} is not one symbol, tab, space or none")
    return separator
