"""Numeric columns that are held together, so that thousands of them cost little more than one."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

import numpy as np

from mllabs.support.arrays import Floats, Ints, Matrix, csr
from mllabs.tables.cells import Cells, Coded
from mllabs.tables.column import Column, Origin


class Block(ABC):
    """A column's `place` is its position in the block."""

    @abstractmethod
    def numbers(self, place: int) -> Floats: ...

    @abstractmethod
    def coded(self, place: int) -> Coded: ...

    @abstractmethod
    def lines(self, rows: Ints, places: Ints, separator: str, missing: str) -> Iterator[str]:
        """These cells in their own spelling, joined for each row."""

    def may_hold_versions(self) -> bool:
        return True


class BlockCells(Cells):
    def __init__(self, block: Block, place: int) -> None:
        self.block, self.place = block, place

    def coded(self) -> Coded:
        return self.block.coded(self.place)

    def plain_numbers(self, decimal_mark: str | None) -> Floats:
        return self.block.numbers(self.place)

    def has_leading_zero(self) -> bool:
        return False  # such a column is kept out of a block

    def may_hold_versions(self) -> bool:
        return self.block.may_hold_versions()


class SparseBlock(Block):
    """Cells that are mostly 0. Any other is in `rows` and `places`, by row, and holds the
    values[code] of its code. The first value is "0", and "" is a missing cell."""

    def __init__(
        self, shape: tuple[int, int], rows: Ints, places: Ints, codes: Ints, values: list[str]
    ) -> None:
        self.shape, self.rows, self.places, self.codes = shape, rows, places, codes
        self.values, self._numbers = values, np.array([text or "nan" for text in values], float)
        self.stored: list[int] = np.bincount(places, minlength=shape[1]).tolist()

    @cached_property
    def matrix(self) -> Matrix:
        matrix = csr((self._numbers[self.codes], (self.rows, self.places)), shape=self.shape)
        matrix.eliminate_zeros()
        return matrix

    @cached_property
    def _by_columns(self) -> tuple[Ints, Ints]:
        return np.argsort(self.places, kind="stable"), np.cumsum([0, *self.stored])

    def _dense_codes(self, place: int) -> Ints:
        (order, starts), codes = self._by_columns, np.zeros(self.shape[0], np.int32)
        own = order[starts[place] : starts[place + 1]]
        codes[self.rows[own]] = self.codes[own]
        return codes

    def numbers(self, place: int) -> Floats:
        return self._numbers[self._dense_codes(place)]

    def coded(self, place: int) -> Coded:
        used, codes = np.unique(self._dense_codes(place), return_inverse=True)
        coded = Coded([self.values[code] for code in used.tolist()], codes)
        return coded.renamed(lambda value: value or None)

    def stored_cells(
        self, rows: Ints, places: Ints, missing: str
    ) -> Iterator[Iterator[tuple[int, str]]]:
        """For each row, its stored cells with their positions among `places`."""
        starts, stops = (
            self.rows.searchsorted(rows.astype(self.rows.dtype), s) for s in ("left", "right")
        )
        owners = np.repeat(np.arange(len(rows)), lengths := stops - starts)
        cells = np.arange(len(owners)) + (stops - lengths.cumsum())[owners]
        position_of = np.full(self.shape[1], -1)
        position_of[places] = np.arange(len(places))
        found = position_of[self.places[cells]]
        kept = (order := np.lexsort((found, owners)))[found[order] >= 0]
        texts = [self.values[code] or missing for code in self.codes[cells[kept]].tolist()]
        positions = found[kept].tolist()
        for start, stop in pairwise(owners[kept].searchsorted(np.arange(len(rows) + 1)).tolist()):
            yield zip(positions[start:stop], texts[start:stop], strict=True)

    def lines(self, rows: Ints, places: Ints, separator: str, missing: str) -> Iterator[str]:
        zero = "0" + separator
        for cells in self.stored_cells(rows, places, missing):
            line, done = [], 0
            for position, text in cells:
                line.append(f"{zero * (position - done)}{text}{separator}")
                done = position + 1
            yield ("".join(line) + zero * (len(places) - done))[:-1]


class SparseColumn(Column):
    """A column of a SparseBlock. Its zeros are filled in only on request, and never kept."""

    clock = None

    def __init__(self, name: str, block: SparseBlock, place: int, origin: Origin) -> None:
        super().__init__(name, BlockCells(block, place), origin, "numeric")
        self.block, self.place = block, place

    @property
    def numbers(self) -> Floats:
        return self.block.numbers(self.place)

    plain_numbers = numbers

    def most_nonzero(self, rows: int) -> int:
        return self.block.stored[self.place]


def sparse_matrix(columns: list[Column]) -> Matrix | None:
    """The columns' numbers, if all of them are of one SparseBlock."""
    sparse = [column for column in columns if isinstance(column, SparseColumn)]
    if len(sparse) < len(columns) or len({column.block for column in sparse}) != 1:
        return None
    return sparse[0].block.matrix[:, [column.place for column in sparse]].sorted_indices()
