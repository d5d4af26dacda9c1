"""The ways a run can fail, and notes about what it assumed."""

import math
import re
import warnings
from collections.abc import Callable
from numbers import Integral, Real

# Also line separators, the marks that turn the direction of text, and undecodable bytes.
_CONTROLS = r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


class UsageError(ValueError):
    """The call is wrong. Commands print it with their usage and exit with status 2."""


class DataError(ValueError):
    """The data cannot give an answer. Commands print it in one line and exit with status 1."""


class FileError(DataError):
    """A DataError that names its file and, where there is one, the line."""

    def __init__(self, path: object, cause: str, line: int | None = None) -> None:
        super().__init__(path, cause, line)  # pickle calls the class with these again
        self.path, self.line = path, line
        self.cause = f"line {line}: {cause}" if line else cause

    def __str__(self) -> str:
        return f"{self.path}{',' if self.line else ':'} {self.cause}"


Report = Callable[[FileError], None]  # takes a fault that reading could go on after


def refuse(fault: FileError) -> None:
    raise fault


class Note(UserWarning):
    """Something assumed or left out. Commands print it on standard error."""


def note(message: str) -> None:
    warnings.warn(message, Note, stacklevel=2)


def quoted(text: object, longest: int = 40) -> str:
    """Someone's text for a message: shortened, with control characters escaped."""
    text = str(text)
    return repr(text if len(text) <= longest else text[:longest] + "...")


def printable(text: str) -> str:
    """The text on one line, with nothing that a terminal would act on."""
    return text if text.isprintable() else re.sub(_CONTROLS, lambda c: ascii(c[0])[1:-1], text)


def check_number(name: str, value: object, positive: bool = False) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < math.inf) or (positive and not value):
        bound = "above 0" if positive else "of 0 or more"
        raise UsageError(f"{name} must be a finite number {bound}, not {value!r}")


def check_whole_number(name: str, value: object) -> None:
    if not isinstance(value, Integral) or int(value) < 1:
        raise UsageError(f"{name} must be a whole number of 1 or more, not {value!r}")
