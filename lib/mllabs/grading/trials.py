"""Asking a program about cases, and finding the way in which it is right, or most nearly so."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from mllabs.grading.checks.base import Case, Check, Way, ways
from mllabs.grading.mistakes import quietly
from mllabs.grading.programs.faults import Fault, TooSlow, Unwritten
from mllabs.grading.programs.literals import literal


class Trial(NamedTuple):
    case: Case
    given: Any
    fault: Fault | None
    record: Any  # of the call, by which the program shows it or keeps it

    def fits(self, check: Check[Any], way: Way, **changes: Any) -> bool:
        with quietly():
            return not self.fault and bool(check.accepts(self.case, way, self.given, **changes))
        return False


class Fit(NamedTuple):
    way: Way
    trials: list[Trial]
    failed: list[Trial]


def attempt(check: Check[Any], case: Case, way: Way) -> Trial:
    try:
        return Trial(case, check.ask(case, way), None, check.program.record)
    except Unwritten:
        raise
    except Fault as fault:
        return Trial(case, None, fault, check.program.record)


def attempt_all(check: Check[Any], cases: Iterable[Case], way: Way) -> list[Trial]:
    trials = []
    for case in (case for case in cases if check.applies(case, way)):
        trials.append(attempt(check, case, way))
        if isinstance(trials[-1].fault, TooSlow):  # which is not worth a second wait
            break
    return trials


def fits(check: Check[Any], cases: list[Case]) -> list[Fit]:
    """Only the way in which the program is right, or else the ways tried, the best first."""
    found: list[Fit] = []
    for call in ways(check.calls()):
        readings = [call | reading for reading in ways(check.readings())]
        if found and _is_no_better(check, readings, found[0]):
            continue
        trials, tried = attempt_all(check, cases, call), []
        for way in readings:
            tried.append(Fit(way, trials, [t for t in trials if not t.fits(check, way)]))
            if not tried[-1].failed:
                return tried[-1:]
        if isinstance(trials[-1].fault, TooSlow):
            return sorted(tried, key=_badness)
        found = sorted(found + tried, key=_badness)
    return found


def _is_no_better(check: Check[Any], readings: list[Way], best: Fit) -> bool:
    """Whether, called like this, it crashes or is wrong alike where the best way first fails."""
    before = next((t for t in best.failed if check.applies(t.case, readings[0])), None)
    if before is None:
        return False
    trial = attempt(check, before.case, readings[0])
    if trial.fault:
        return not before.fault or before.fault.kind == trial.fault.kind
    same = literal(trial.given) == literal(before.given)
    return same and not any(trial.fits(check, way) for way in readings)


def _badness(fit: Fit) -> tuple[int, float]:
    crashes = sum(trial.fault is not None for trial in fit.failed)
    return len(fit.failed) - len(fit.trials), crashes / len(fit.trials)
