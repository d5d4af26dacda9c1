"""A recipe's answers on a lab's own data, computed only when a file calls for them."""

import json
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from operator import contains
from typing import Any, Protocol

from mllabs.grading.json_files import first_difference
from mllabs.grading.mistakes import quietly
from mllabs.reports.files import json_text

RIGHT = ""  # the name of the handout's own recipe
FIRST_ROWS = 8


class Candidate(Protocol):
    name: str

    def reproduces(self, answer: Any, tolerance: float) -> bool: ...


class JsonCandidate:
    def __init__(self, name: str, compute: Callable[[], Any]) -> None:
        self.name, self._compute = name, compute

    @cached_property
    def _answer(self) -> Any:
        with quietly():
            return json.loads(json_text(self._compute()))
        return None

    def reproduces(self, answer: Any, tolerance: float) -> bool:
        if self._answer is None:
            return False
        if isinstance(answer, dict) and "mu" in self._answer:  # the centres rule most out quickly
            own, given = {"mu": self._answer["mu"]}, {"mu": answer.get("mu")}
            if first_difference(own, given, tolerance):
                return False
        return not first_difference(self._answer, answer, tolerance)


class NumbersCandidate(JsonCandidate):
    """A list of numbers. `compute` gives, for each place, all that may stand there."""

    def reproduces(self, answer: Any, tolerance: float) -> bool:
        if not (self._answer and isinstance(answer, list) and len(answer) == len(self._answer)):
            return False
        return all(
            any(not first_difference(choice, value, tolerance) for choice in choices)
            for choices, value in zip(self._answer, answer, strict=True)
        )


class LabelCandidate:
    """`predict` gives the labels that each row of a range may have. A costly one gets ever longer
    ranges, for as long as some submission agrees with it."""

    def __init__(
        self,
        name: str,
        length: int,
        predict: Callable[[slice], Sequence[Collection[str]]],
        costly: bool,
    ) -> None:
        self.name, self._length, self._predict = name, length, predict
        self._first_rows = FIRST_ROWS if costly else length
        self._known: list[Collection[str]] = []

    def reproduces(self, answer: list[str], tolerance: float) -> bool:
        while len(answer) == self._length and all(map(contains, self._known, answer, strict=False)):
            done = len(self._known)
            if done == self._length:
                return True
            with quietly():
                rows = slice(done, min(max(2 * done, self._first_rows), self._length))
                self._known += self._predict(rows)
            if len(self._known) == done:
                self._length = -1  # this variant cannot run on this data
        return False
