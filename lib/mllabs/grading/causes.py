"""Which usual mistake, or pair of them, reproduces a program on every input that it is given."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations
from typing import Any, NamedTuple

from mllabs.grading.checks.base import Check, Way
from mllabs.grading.mistakes import quietly
from mllabs.grading.trials import Fit, Trial

Fresh = Callable[[Way], list[Trial]]  # asks the program about new cases
WAYS_TRIED = 7
FRESH_ROUNDS = 3


class Explanation(NamedTuple):
    fit: Fit
    names: tuple[str, ...]
    changes: dict[str, Any]

    def survives(self, check: Check[Any], trials: Sequence[Trial]) -> bool:
        way, changes = self.fit.way, self.changes
        return all(t.fits(check, way, **changes) or self._is_silent(check, t) for t in trials)

    def _is_silent(self, check: Check[Any], trial: Trial) -> bool:
        with quietly():
            return check.breaks_down(trial.case, self.fit.way, **self.changes)
        return False

    def is_shown(self, check: Check[Any]) -> bool:
        way, changes = self.fit.way, self.changes
        explained = [trial for trial in self.fit.failed if trial.fits(check, way, **changes)]
        with quietly():
            shown = any(check.shows(t.case, way, t.given, **changes) for t in explained)
            return shown and any(check.is_telling(t.case, t.given) for t in explained)
        return False


def explanations(check: Check[Any], fits: list[Fit], fresh: Fresh) -> list[Explanation]:
    """Those that are left once fresh inputs have told the rivals apart. They share one way."""
    for fit in fits[:WAYS_TRIED]:
        if rivals := _confirmed(check, _surviving(check, fit, 1), fresh):
            return rivals
    return _confirmed(check, _surviving(check, fits[0], 2), fresh)


def agreed_causes(rivals: list[Explanation]) -> tuple[str, ...]:
    """Where rivals cannot be told apart, only what they share is claimed."""
    names = rivals[0].names if rivals else ()
    return tuple(name for name in names if all(name in rival.names for rival in rivals))


def _surviving(check: Check[Any], fit: Fit, together: int) -> Iterator[Explanation]:
    failures_first = sorted(fit.trials, key=lambda trial: all(trial is not t for t in fit.failed))
    for group in combinations([m for m in check.mistakes if m.combines or together == 1], together):
        changes = {field: value for each in group for field, value in each.changes.items()}
        rival = Explanation(fit, tuple(each.name for each in group), changes)
        compatible = len(changes) == sum(len(each.changes) for each in group)
        if compatible and rival.survives(check, failures_first):
            yield rival


def _confirmed(check: Check[Any], found: Iterable[Explanation], fresh: Fresh) -> list[Explanation]:
    rivals = [rival for rival in found if rival.is_shown(check)]
    for done in range(FRESH_ROUNDS):
        if not rivals or (done and len({rival.names for rival in _plainest(rivals)}) == 1):
            break
        trials = fresh(rivals[0].fit.way)
        rivals = [rival for rival in rivals if rival.survives(check, trials)]
    return _plainest(rivals)


def _plainest(rivals: list[Explanation]) -> list[Explanation]:
    """Without those that only add to another a change which no input has shown."""
    return [r for r in rivals if not any(o.changes.items() < r.changes.items() for o in rivals)]
