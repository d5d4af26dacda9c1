"""Making a failing case small enough to work by hand."""

import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from mllabs.grading.checks.base import Axis, Case, Check, Rng, Way
from mllabs.grading.mistakes import quietly
from mllabs.grading.programs.faults import TooSlow
from mllabs.grading.trials import Trial, attempt

SMALL = 10  # rows or values
FRESH_STARTS = 12
SECONDS, SECONDS_ONCE_SMALL = 20, 5


class Shrinker:
    """A smaller case must fail in the same manner, so that it still shows the same bug."""

    def __init__(self, check: Check[Any], way: Way, failure: Trial) -> None:
        self.check, self.way, self.best = check, way, failure
        self._start = time.monotonic()

    def smallest(self, rng: Rng) -> Trial:
        self._shrink()
        # Cutting can stall where a fresh small case would fail.
        for _ in range(FRESH_STARTS):
            if self.check.size(self.best.case) <= SMALL or self._is_late():
                break
            before = self.best
            if self._adopts(next(self.check.cases(rng))):
                self._shrink()
            if self.check.size(self.best.case) > self.check.size(before.case):
                self.best = before
        return self.best

    def _shrink(self) -> None:
        """Rows go first, while many test rows still give the bug room to show."""
        before = None
        while before is not self.best:
            before = self.best
            for number, axis in enumerate(self.check.axes):
                if number == len(self.check.axes) - 1:
                    self._simplify()
                self._cut_along(axis)
            self._simplify()

    def _simplify(self) -> None:
        with quietly():
            any(map(self._adopts, self.check.simpler(self.best.case, self.way, self.best.given)))

    def _cut_along(self, axis: Axis) -> None:
        name, place = next(iter(axis.items()))
        for span in _halvings(self.best.case[name].shape[place]):
            start = 0
            while (
                start < (length := self.best.case[name].shape[place]) > span and not self._is_late()
            ):
                cut, case = slice(start, min(start + span, length)), self.best.case
                smaller = case | {n: np.delete(case[n], cut, a) for n, a in axis.items()}
                # A program that shuffles may fail once by luck, and no later cut would fail again.
                if not self._adopts(smaller, runs=2):
                    start += span

    def _adopts(self, candidate: Case, runs: int = 1) -> bool:
        case = None
        with quietly():
            case = None if self._is_late() else self.check.tidied(candidate)
        if case is None or not self.check.applies(case, self.way):
            return False
        for _ in range(runs):
            trial = attempt(self.check, case, self.way)
            if _manner(trial) != _manner(self.best) or trial.fits(self.check, self.way):
                return False
        self.best = trial
        return True

    def _is_late(self) -> bool:
        patience = SECONDS if self.check.size(self.best.case) > SMALL else SECONDS_ONCE_SMALL
        return isinstance(self.best.fault, TooSlow) or time.monotonic() - self._start > patience


def _halvings(length: int) -> Iterator[int]:
    while length > 1:
        yield (length := length // 2)


def _manner(trial: Trial) -> object:
    return trial.fault and trial.fault.kind
