"""One column's cells as they were written, before anything decides what they mean."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from mllabs.support.arrays import Array, Floats, Ints
from mllabs.tables.letters import fold_case
from mllabs.tables.matching import positions_among


class Coded(NamedTuple):
    """Each distinct text once. Row i holds values[codes[i]], or is missing where that is -1."""

    values: list[str]
    codes: Ints

    def recoded(self, values: list[str], new_codes: Sequence[int]) -> Coded:
        """The same rows over other values: the old value j becomes values[new_codes[j]]."""
        return Coded(values, np.array([*new_codes, -1], np.int32).take(self.codes))

    def among(self, values: list[str]) -> Coded:
        """The same rows over these values, matched by spelling. Any other goes missing."""
        same = values == self.values
        return self if same else self.recoded(values, positions_among(self.values, values))

    def renamed(self, rename: Callable[[str], str | None]) -> Coded:
        """Values that get one name merge, and those that get None go missing."""
        names = [rename(value) for value in self.values]
        if names == self.values:
            return self
        values = [name for name in dict.fromkeys(names) if name is not None]
        position: dict[str | None, int] = {name: code for code, name in enumerate(values)}
        return self.recoded(values, [position.get(name, -1) for name in names])

    def counts(self) -> Ints:
        return np.bincount(self.codes + 1, minlength=len(self.values) + 1)[1:]

    def first_row(self, code: int) -> int:
        return int(np.argmax(self.codes == code))


def encode(texts: Sequence[str | None]) -> Coded:
    values = [text for text in dict.fromkeys(texts) if text is not None]
    position: dict[str | None, int] = dict(zip(values, range(len(values)), strict=True))
    position[None] = -1
    return Coded(values, np.fromiter(map(position.__getitem__, texts), np.int32, len(texts)))


class Cells:
    """Cells held as Python strings. Subclasses hold them in forms that convert faster."""

    def __init__(self, texts: Sequence[str | None]) -> None:
        self.texts = texts

    def coded(self) -> Coded:
        return encode(self.texts)

    def plain_numbers(self, decimal_mark: str | None) -> Floats | None:
        """A shortcut: all cells as numbers, or None if any needs a closer look."""
        try:
            characters = "".join(self.texts)  # type: ignore[arg-type]  # None raises TypeError
            plain = b"0123456789+-eE " + b"." * (decimal_mark != ",")
            if characters.encode().translate(None, plain):
                return None
            return np.array([text or "nan" for text in self.texts], float)
        except TypeError, ValueError:
            return None

    def has_leading_zero(self) -> bool:
        """Asked only of plain numbers."""
        return re.search(" 0[0-9]", " ".join(["", *self.texts])) is not None  # type: ignore[list-item]

    def may_hold_versions(self) -> bool:
        """False where a quick look shows that no 3.9 stands beside a 3.10."""
        return True

    def at(self, rows: Ints) -> list[str]:
        """Asked only of plain numbers."""
        return [self.texts[row].strip() for row in rows.tolist()]


class NumberCells(Cells):
    """Cells that are numbers already, as in a data frame."""

    def __init__(self, numbers: Array) -> None:
        self.numbers = numbers

    def coded(self) -> Coded:
        values, codes = np.unique(self.numbers, return_inverse=True)
        spelled = Coded([str(value).removesuffix(".0") for value in values.tolist()], codes)
        return spelled.renamed(lambda text: None if text == "nan" else text)

    def plain_numbers(self, decimal_mark: str | None) -> Floats:
        return self.numbers.astype(float, copy=False)

    def has_leading_zero(self) -> bool:
        return False


class CodedCells(Cells):
    def __init__(self, coded: Coded) -> None:
        self._coded = coded

    def coded(self) -> Coded:
        return self._coded

    def plain_numbers(self, decimal_mark: str | None) -> None:
        return None


def marked_missing(cells: Cells, marks: Sequence[str], missing: str | None) -> Cells:
    """With the source's own spelling of a `missing` cell in place of each of the user's marks."""
    if not marks:
        return cells
    keys = {fold_case(mark.strip()) for mark in marks}
    return CodedCells(
        cells.coded().renamed(lambda t: missing if fold_case(t.strip()) in keys else t)
    )
