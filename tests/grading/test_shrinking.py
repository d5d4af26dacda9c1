"""Shrinking, on a program whose failures the test controls."""

from types import SimpleNamespace

import numpy as np

from mllabs.grading.checks.base import Check
from mllabs.grading.shrinking import Shrinker
from mllabs.grading.trials import attempt


class UnluckyOnce(Check):
    """Always wrong where the rows hold a 7, and wrong the first time that they do not."""

    axes, counted, lucky = ({"X": 0},), ("X",), False

    def cases(self, rng):
        yield {"X": np.arange(64)}

    def ask(self, case, way):
        is_right = 7 not in case["X"] and self.lucky
        self.lucky |= 7 not in case["X"]
        return is_right

    def accepts(self, case, way, given):
        return given


def test_a_failure_by_luck_does_not_stall_it(monkeypatch):
    monkeypatch.setattr("mllabs.grading.shrinking.FRESH_STARTS", 0)
    check = UnluckyOnce(SimpleNamespace(record=None), {})
    failure = attempt(check, next(check.cases(None)), {})
    assert Shrinker(check, {}, failure).smallest(None).case["X"].tolist() == [7]
