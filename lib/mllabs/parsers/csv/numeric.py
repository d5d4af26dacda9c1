"""Tables that are mostly plain numbers, through numpy's loadtxt.

Anything irregular is left to rows.py, which gives the same cells or names the faulty line.
"""

import csv
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial

import numpy as np

from mllabs.kernels.parallel import row_blocks
from mllabs.parsers.csv.rows import CellColumns
from mllabs.support import limits
from mllabs.support.arrays import Floats, Ints
from mllabs.tables.blocks import Block, BlockCells
from mllabs.tables.cells import Cells, Coded
from mllabs.tables.spelling import MISSING, MISSING_NUMBER, PLAIN_NUMBER, is_missing_number

_MARKS = "|".join(map(re.escape, [*MISSING_NUMBER, *reversed(MISSING)]))


class NumberBlock(Block):
    """It keeps the text, and has the table read cell by cell if a column's spelling is wanted."""

    def __init__(
        self,
        text: str,
        separator: str,
        positions: list[int],
        numbers: Floats,
        spelled: Callable[[], CellColumns],
    ) -> None:
        self._text, self._separator, self._positions = text, separator, positions
        self._numbers, self._read_again = numbers, spelled

    def numbers(self, place: int) -> Floats:
        return self._numbers[place]  # type: ignore[no-any-return]

    def coded(self, place: int) -> Coded:
        return self._spelled[self._positions[place]].coded()

    @cached_property
    def _spelled(self) -> list[Cells]:
        return self._read_again().columns

    @cached_property
    def _lines(self) -> list[str]:
        return _filled_lines(self._text, self._separator)

    def may_hold_versions(self) -> bool:
        return self._has_both_lengths

    @cached_property
    def _has_both_lengths(self) -> bool:
        patterns = (re.compile(rf"\.[1-9]{zero}(?![0-9])") for zero in ("0", ""))
        return all(pattern.search(self._text) for pattern in patterns)

    def lines(self, rows: Ints, places: Ints, separator: str, missing: str) -> Iterator[str]:
        positions = [self._positions[place] for place in places.tolist()]
        first, last = positions[0], positions[-1]
        is_run = positions == list(range(first, last + 1))
        own, after = self._separator, self._lines[0].count(self._separator) - last
        has_gaps = np.isnan(self._numbers[:, rows]).any(axis=0).tolist()
        for row, has_gap in zip(rows.tolist(), has_gaps, strict=True):
            line = self._lines[row]
            run = line.split(own, first)[-1].rsplit(own, after)[0]
            if is_run and not has_gap and _is_bare(run, own):
                yield run.replace(own, separator)
            else:
                cells = next(csv.reader([line], delimiter=own))
                stripped = (cells[position].strip() for position in positions)
                yield separator.join(missing if is_missing_number(c) else c for c in stripped)


def read_number_rows(
    text: str,
    separator: str,
    width: int,
    spelled: Callable[[], CellColumns],
    numeric: Sequence[bool],
) -> tuple[list[Cells], int] | None:
    """The columns and their length, or None unless every row is one line of `width` cells, and
    most columns hold only plain numbers. `numeric` marks the columns that may."""
    first = next(csv.reader([text[: text.find("\n")]], delimiter=separator), [])
    if len(first) != width or ' "' in text:
        return None
    positions = [j for j, cell in enumerate(first) if numeric[j] and _looks_plain(cell.strip())]
    # The last column is the likely label, and a first one of whole numbers an id.
    positions = [j for j in positions if j < width - 1 and (j or not first[0].isdecimal())]
    if 2 * len(positions) <= width:
        return None
    lines = _filled_lines(text, separator)
    if any(line.count(separator) != width - 1 or line.count('"') % 2 for line in lines):
        return None
    others = sorted({*range(width)} - {*positions})
    load = partial(np.loadtxt, delimiter=separator, comments=None, quotechar='"', ndmin=2)
    numbers, words = (
        np.empty((len(positions), len(lines))),
        np.empty((len(others), len(lines)), object),
    )
    for rows in row_blocks(len(lines), width, 2**18):
        try:
            words[:, rows] = load(lines[rows], object, usecols=others).T
            numbers[:, rows] = _numbers(partial(load, usecols=positions), lines[rows], separator).T
        except ValueError:
            return None
        if _leading_zeros(lines[rows], separator) > _leading_zeros(
            words[:, rows].ravel().tolist(), separator
        ):
            return None
    block = NumberBlock(text, separator, positions, numbers, spelled)
    columns: dict[int, Cells] = {j: BlockCells(block, place) for place, j in enumerate(positions)}
    columns |= {
        j: Cells([cell.lstrip(" ") for cell in cells])
        for j, cells in zip(others, words.tolist(), strict=True)
    }
    return [columns[j] for j in range(width)], len(lines)


def _filled_lines(text: str, separator: str) -> list[str]:
    return [line for line in text.split("\n") if line.lstrip(separator + " \t")]


def _is_bare(text: str, separator: str) -> bool:
    return not text.encode().translate(None, f"0123456789+-.eE{separator}".encode())


def _looks_plain(cell: str) -> bool:
    return is_missing_number(cell) or bool(
        PLAIN_NUMBER.fullmatch(cell) and not re.match("0[0-9]", cell)
    )


def _numbers(load: Callable[[list[str]], Floats], lines: list[str], separator: str) -> Floats:
    try:
        numbers = load(lines)
    except ValueError:
        edge = re.escape(separator)
        mark = re.compile(f"{edge} *(?i:{_MARKS}) *(?={edge})")
        numbers = load([mark.sub(separator + "nan", separator + line)[1:] for line in lines])
    # loadtxt takes inf and -nan too, which are words here.
    signed = np.isnan(numbers).any() and any(re.search("[+-][nN][aA][nN]", line) for line in lines)
    if signed or (abs(numbers) > limits.MAGNITUDE).any():
        raise ValueError("a cell is no plain number")
    return numbers


def _leading_zeros(texts: list[str], separator: str) -> int:
    """How many cells, or words in them, start as 042 does."""
    codes = np.frombuffer(separator.join(["", *texts]).encode(), np.uint8)
    before = codes[np.flatnonzero((codes[1:-1] == ord("0")) & (codes[2:] - ord("0") < 10))]
    return int(np.count_nonzero(np.isin(before, list(f'{separator}" \t'.encode()))))
