"""The catalogue of usual mistakes: one module a lab, each with `mistakes(arguments, options)`.

A mistake is the lab's answer put together differently from the core's own parts. Several may
share a name, where students make one mistake in several ways.
"""

import json
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property
from typing import Any

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.grading.json_files import first_difference
from mllabs.grading.label_files import LabelFile, label_values
from mllabs.labs.task import Task
from mllabs.models.categorical import best_class
from mllabs.reports.files import json_text
from mllabs.support.arrays import Floats, Ints

Labeller = Callable[[slice], list[str]]
FIRST_ROWS = 8


class JsonMistake:
    def __init__(self, name: str, compute: Callable[[], Any]) -> None:
        self.name, self._compute = name, compute

    @cached_property
    def _answer(self) -> Any:
        with _quietly():
            return json.loads(json_text(self._compute()))
        return None

    def reproduces(self, answer: Any, tolerance: float) -> bool:
        return self._answer is not None and not first_difference(self._answer, answer, tolerance)


class LabelMistake:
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
            with _quietly():
                rows = slice(done, min(max(2 * done, self._first_rows), self._length))
                self._known += label_values(self._predict(rows))
            if len(self._known) == done:
                self._length = -1  # this variant cannot run on this data
        return False


Mistake = JsonMistake | LabelMistake


@contextmanager
def _quietly() -> Iterator[None]:
    """A wrong recipe may well divide by zero, or fail outright. It then explains no file."""
    with warnings.catch_warnings(), np.errstate(all="ignore"), suppress(ValueError):
        warnings.simplefilter("ignore")
        yield


def on_test_rows(name: str, task: Task, predict: Callable[[slice], Ints], costly: bool) -> Mistake:
    length = len(task.test.labels.codes)
    return LabelMistake(name, length, lambda rows: task.spelled(predict(rows)), costly)


def by_scores(task: Task, name: str, scores: Callable[[], Floats]) -> Mistake:
    return on_test_rows(name, task, lambda rows: best_class(scores())[rows], costly=False)


def wrong_rows(task: Task, trained: Callable[[], Classifier]) -> Iterator[Mistake]:
    """The mistakes that any classification lab allows."""
    X, y, actual = task.training.X, task.training.labels.codes, task.test.labels.codes

    def on_training_rows(rows: slice) -> list[str]:
        return task.spelled(trained().predictAll(X[rows]))

    def positions(rows: slice) -> list[str]:
        return list(map(str, trained().predictAll(task.test.X[rows])))

    yield LabelMistake("predicting the training rows", len(y), on_training_rows, costly=True)
    name = "class positions from 0 written, not the labels"
    yield LabelMistake(name, len(actual), positions, costly=True)
    name = "writing the true test labels, not predictions"
    yield on_test_rows(name, task, lambda rows: actual[rows], costly=False)
