"""What a lab takes and gives. A lab module has a `USAGE` and a `run(arguments, options)`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NamedTuple, Protocol

Picture = Callable[[], bytes]  # drawn only once it is wanted


class Options(NamedTuple):
    input: Path = Path("input")
    seed: int = 0
    handout: bool = False
    trace: bool = False
    plot: bool = False
    row: int | None = None  # from 1
    json: bool = False


class Trace(Protocol):
    """The numbers that a student compares their own with."""

    def steps(self) -> str:
        """The first ones, in a screen or two."""

    def numbers(self) -> dict[str, Any]:
        """All of them."""

    def worked(self, row: int) -> str:
        """One row, counted from 0, term by term."""

    @property
    def rows(self) -> int: ...


class Result(NamedTuple):
    """A lab writes nothing itself, so that the grader can run it too."""

    text: str
    files: dict[Path, bytes]
    trace: Trace
    pictures: Mapping[Path, Picture] = {}  # those that the handout requires
    extra_pictures: Mapping[Path, Picture] = {}  # those that --plot adds
