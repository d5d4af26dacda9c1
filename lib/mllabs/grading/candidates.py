"""A mistake's answer on a lab's own data, computed only when a wrong file calls for it."""

import json
from collections.abc import Callable
from functools import cached_property
from typing import Any

from mllabs.grading.json_files import first_difference
from mllabs.grading.label_files import LabelFile, label_values
from mllabs.grading.mistakes import quietly
from mllabs.reports.files import json_text

Labeller = Callable[[slice], list[str]]
FIRST_ROWS = 8


class JsonCandidate:
    def __init__(self, name: str, compute: Callable[[], Any]) -> None:
        self.name, self._compute = name, compute

    @cached_property
    def _answer(self) -> Any:
        with quietly():
            return json.loads(json_text(self._compute()))
        return None

    def reproduces(self, answer: Any, tolerance: float) -> bool:
        return self._answer is not None and not first_difference(self._answer, answer, tolerance)


class LabelCandidate:
    """`predict` labels a range of rows. A costly one gets ever longer ranges, for as long as
    some submission agrees with it."""

    def __init__(self, name: str, length: int, predict: Labeller, costly: bool) -> None:
        self.name, self._length, self._predict = name, length, predict
        self._first_rows = FIRST_ROWS if costly else length
        self._known: list[str] = []

    def reproduces(self, answer: LabelFile, tolerance: float) -> bool:
        while answer.length == self._length and answer.labels[: len(self._known)] == self._known:
            done = len(self._known)
            if done == self._length:
                return True
            with quietly():
                rows = slice(done, min(max(2 * done, self._first_rows), self._length))
                self._known += label_values(self._predict(rows))
            if len(self._known) == done:
                self._length = -1  # this variant cannot run on this data
        return False


Candidate = JsonCandidate | LabelCandidate
