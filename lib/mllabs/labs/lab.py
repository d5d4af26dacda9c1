"""What a lab takes and gives. A lab module has a `USAGE` and a `run(arguments, options)`."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

Picture = Callable[[], bytes]  # drawn only once it is wanted


class Options(NamedTuple):
    input: Path = Path("input")
    seed: int = 0
    handout: bool = False
    trace: bool = False
    plot: bool = False


class Result(NamedTuple):
    """A lab writes nothing itself, so that the grader can run it too."""

    text: str
    files: dict[Path, bytes]
    pictures: Mapping[Path, Picture] = {}  # those that the handout requires
    extra_pictures: Mapping[Path, Picture] = {}  # those that --plot adds
