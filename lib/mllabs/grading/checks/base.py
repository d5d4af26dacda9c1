"""What every check has. grading/checker.py runs it."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import product
from typing import Any, ClassVar

import numpy as np

from mllabs.grading.mistakes import Mistake
from mllabs.grading.programs.functions import Definition, Functions
from mllabs.grading.programs.literals import literal
from mllabs.grading.programs.script import Script
from mllabs.support.arrays import Array, Floats

Case = dict[str, Any]  # one input, as named arrays and numbers
Way = dict[str, Any]  # a choice for each freedom that the handout leaves
Freedoms = dict[str, Sequence[Any]]  # the choices, with the usual one first
Axis = dict[str, int]  # the arrays of a case that share an axis, and which of theirs it is
Rng = np.random.Generator


class Check[Program: (Functions, Script)]:
    """A program is right if there is one way in which it is right on every case."""

    name: str
    optional = False  # whether the handout lets a student leave it out
    mistakes: Sequence[Mistake] = ()
    axes: Sequence[Axis] = ()  # along which a case shrinks. Those of `counted` make its size.
    counted: ClassVar[Sequence[str]] = ()
    unit = "row"

    def __init__(self, program: Program, settled: dict[str, Way]) -> None:
        self.program: Program = program
        self.settled = settled  # the way of each check that has passed

    def calls(self) -> Freedoms:
        """The freedoms that change how the program is called."""
        return {}

    def readings(self) -> Freedoms:
        """The freedoms that change only how its answer is read."""
        return {}

    def cases(self, rng: Rng) -> Iterator[Case]:
        """Small ones first, so that an endless loop meets a small one."""
        raise NotImplementedError

    def tidied(self, case: Case) -> Case | None:
        """The case in the form that the handout promises, or None if it cannot be."""
        return case

    def applies(self, case: Case, way: Way) -> bool:
        return True

    def simpler(self, case: Case, way: Way, given: Any) -> Iterable[Case]:
        """Guesses at a simpler failing case, beyond cutting along the axes."""
        return ()

    def ask(self, case: Case, way: Way) -> Any:
        raise NotImplementedError

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        """Whether the handout's recipe, with these changes, may give that answer."""
        raise NotImplementedError

    def breaks_down(self, case: Case, way: Way, **changes: Any) -> bool:
        """Whether a program with these changes might do anything here, such as crash."""
        return False

    def is_telling(self, case: Case, given: Any) -> bool:
        return True

    def shows(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        """Whether this wrong answer, which the changes allow, is evidence for them."""
        return True

    def gave(self, case: Case, way: Way, given: Any) -> str:
        return literal(given, 6)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        """The right answer, in the handout's terms."""
        raise NotImplementedError

    def size(self, case: Case) -> int:
        return sum(len(case[name]) for name in self.counted) or 1

    def drawn(self, draw: Callable[..., Case], *how: Any, suits: Callable[..., Any] = bool) -> Case:
        while not ((case := self.tidied(draw(*how))) and suits(case)):
            pass
        return case


class FunctionCheck(Check[Functions]):
    """One that other functions may call has a method `stand_in`, which is a right version."""

    @property
    def definition(self) -> Definition:
        return self.program.loaded[self.name]

    def carried(self, freedom: str, choices: Sequence[Any], *earlier: str) -> Freedoms:
        """Where an earlier function has settled a freedom, this one must agree with it."""
        made = [self.settled[name][freedom] for name in earlier if name in self.settled]
        return {freedom: made[:1] or choices}

    def in_order(self, values: dict[str, Any], of: str = "", **patterns: str) -> dict[str, Any]:
        """The arguments, each moved to the one parameter whose name matches its pattern. It is
        for functions whose signature the handout does not give."""
        parameters, places = self.program.loaded[of or self.name].parameters[: len(values)], {}
        for name, pattern in patterns.items():
            free = [i for i in range(len(parameters)) if i not in places]
            found = [i for i in free if re.search(pattern, parameters[i], re.IGNORECASE)]
            if name in values and len(found) == 1:
                places[found[0]] = name
        others = (name for name in values if name not in places.values())
        order = [places.get(place) or next(others) for place in range(len(values))]
        return {name: values[name] for name in order}


def ways(freedoms: Freedoms) -> list[Way]:
    return [dict(zip(freedoms, choices, strict=True)) for choices in product(*freedoms.values())]


def numbers(given: Any) -> Floats:
    """What a program gave, as an array. Anything but numbers becomes a NaN."""
    try:
        return np.array(given, float)
    except TypeError, ValueError, OverflowError:
        return np.array(np.nan)


def close(given: Any, right: Any, tolerance: float = 1e-6) -> bool:
    """Axes of length one do not matter, so a column is as good as a row."""
    given, right = numbers(given).squeeze(), np.squeeze(right)
    return given.shape == right.shape and np.allclose(given, right, tolerance, tolerance / 100)


def decimals(rng: Rng, *shape: int, most: float = 2) -> Array:
    """Numbers of one decimal, which can be worked by hand."""
    return rng.uniform(-most, most, shape).round(1) + 0.0


def classes_of_sizes(rng: Rng, sizes: Sequence[int]) -> Array:
    """Shuffled labels from 0, in which any class may be the largest."""
    return rng.permutation(np.repeat(rng.permutation(len(sizes)), sizes))
