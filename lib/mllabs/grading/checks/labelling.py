"""Checks whose answer is a label for each test row. A case has X, y from 0, and test."""

from collections.abc import Iterator, Sequence
from typing import Any, ClassVar

import numpy as np

from mllabs.grading.checks.base import Case, Check, Way, numbers
from mllabs.grading.label_files import label_values
from mllabs.grading.programs.functions import Functions
from mllabs.grading.programs.literals import literal
from mllabs.grading.programs.script import Script
from mllabs.support.arrays import Array
from mllabs.support.errors import printable

SHOWN_LABELS = 12


class Labelling[Program: (Functions, Script)](Check[Program]):
    counted: ClassVar[Sequence[str]] = "X", "test"

    def allowed(self, case: Case, way: Way, **changes: Any) -> Array:
        """(test rows, K): the classes that the recipe may predict."""
        raise NotImplementedError

    def names(self, case: Case, way: Way) -> Array:
        """The number by which the program knows each class."""
        return np.arange(case["y"].max() + 1)

    def explained(self, case: Case, way: Way, row: int) -> str:
        """The working for one test row."""
        raise NotImplementedError

    def fits(
        self, case: Case, way: Way, given: list[str], written: str = "", **changes: Any
    ) -> Array:
        """For each row, whether its label is allowed. None is, if there are too few or many."""
        names = self.names(case, way)
        if written == "training rows":
            case = case | {"test": case["X"]}
        if written == "true labels":
            allowed = case["actual"][:, None] == np.arange(len(names))
        else:
            allowed = self.allowed(case, way, **changes)
        if len(given) != len(allowed):
            return np.zeros(len(allowed), bool)
        spelled = (np.arange(len(names)) if written == "positions" else names).astype(str)
        return np.asarray((allowed & (np.array(given)[:, None] == spelled)).any(axis=1))

    def accepts(self, case: Case, way: Way, given: list[str], **changes: Any) -> bool:
        return bool(self.fits(case, way, given, **changes).all())

    def is_telling(self, case: Case, given: list[str]) -> bool:
        """Many faults give a constant."""
        return len(set(given)) > 1

    def shows(self, case: Case, way: Way, given: list[str], **changes: Any) -> bool:
        """A recipe that allows the right labels too does not predict wrong ones."""
        if "written" in changes:
            return True
        both = self.allowed(case, way) & self.allowed(case, way, **changes)
        return not both.any(axis=1).all()

    def wrong_row(self, case: Case, way: Way, given: list[str] | None) -> int:
        """The first wrong row, or one that has a single right label if there is such."""
        wrong = ~self.fits(case, way, given or [])
        return int((wrong * (1 + (self.allowed(case, way).sum(axis=1) == 1))).argmax())

    def gave(self, case: Case, way: Way, given: list[str]) -> str:
        listed = ", ".join(printable(label[:20]) for label in given[:SHOWN_LABELS])
        listed += ", ..." * (len(given) > SHOWN_LABELS)
        if len(given) != (rows := len(case["test"])):
            return f"{len(given)} labels for {rows} test row{'s' * (rows > 1)}: {listed}"
        row = self.wrong_row(case, way, given)
        return listed + f", so {printable(given[row][:20])} for test row {row + 1}" * (rows > 1)

    def worked(self, case: Case, way: Way, given: list[str] | None) -> str:
        row = self.wrong_row(case, way, given)
        right = " or ".join(map(str, self.names(case, way)[self.allowed(case, way)[row]]))
        which = f" for test row {row + 1}" * (len(case["test"]) > 1)
        return f"{right}{which}\n{self.explained(case, way, row)}"

    def simpler(self, case: Case, way: Way, given: list[str] | None) -> Iterator[Case]:
        """The wrong row alone, or with one more, since some readers fail on a file of one row."""
        row = self.wrong_row(case, way, given)
        for rows in [row], [row, row - 1]:
            if len(rows) < len(case["test"]):
                yield case | {name: case[name][rows] for name in ("test", "actual") if name in case}


def as_labels(given: Any) -> list[str]:
    """A function's result, spelled as the lines of a label file are."""
    values = numbers(given)
    if np.isnan(values).any() or values.squeeze().ndim > 1:
        return [literal(given)]
    return label_values(list(map(str, values.ravel().tolist())))


def renumbered(case: Case) -> Case | None:
    """With classes from 0 and no gap, if there are two or more."""
    present, y = np.unique(case["y"], return_inverse=True)
    if "actual" in case:
        case = case | {"actual": case["actual"] % len(present)}
    return case | {"y": y} if len(present) > 1 else None
