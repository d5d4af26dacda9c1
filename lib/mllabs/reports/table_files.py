"""A table as an ARFF or CSV file, with every cell's value kept."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, groupby
from typing import Any, NamedTuple

import numpy as np

from mllabs.kernels.parallel import row_blocks
from mllabs.parsers.arff.syntax import encode_value
from mllabs.reports.files import csv_cell
from mllabs.support.arrays import Ints
from mllabs.tables import spelling
from mllabs.tables.blocks import Block, BlockCells, SparseBlock, SparseColumn
from mllabs.tables.cells import Coded
from mllabs.tables.column import Column
from mllabs.tables.table import Table

type Spelled = Callable[[Ints], Iterable[str]]  # from some rows to the text of each
BLOCK_CELLS = 2**18  # that are spelled at a time


class Style(NamedTuple):
    separator: str
    escape: Callable[[str], str]
    missing: str
    keeps_times: bool = False
    is_sparse: bool = False  # each cell has its position, and zeros may be left out


def csv_file(table: Table, separator: str) -> Iterator[str]:
    def escape(text: str) -> str:
        return csv_cell(spelling.guard_formula(text), separator)

    header = separator.join("" if c.is_index else escape(c.name) for c in table.columns)
    rows = _rows(table, Style(separator, escape, "", keeps_times=True))
    return (line or '""' for line in chain([header] * table.named, rows))  # or it would be no row


def arff_file(table: Table, relation: str) -> Iterator[str]:
    """Sparse, if the file that the table was read from stayed so."""
    header = [f"@attribute {encode_value(c.name)} {_arff_type(c)}" for c in table.columns]
    is_sparse = any(isinstance(c, SparseColumn) and c.origin.line_of for c in table.columns)
    rows = _rows(table, Style(",", encode_value, "?", is_sparse=is_sparse))
    return chain([f"@relation {encode_value(relation)}", "", *header, "", "@data"], rows)


def _arff_type(column: Column) -> str:
    if column.kind == "categorical" and column.declared:
        return "{" + ",".join(map(encode_value, column.declared)) + "}"
    if column.kind == "date" and column.date_format is not None:
        return f"date {column.date_format}".strip()
    return "numeric" if column.kind in ("numeric", "categorical") else "string"


def _rows(table: Table, style: Style) -> Iterator[str]:
    """Any faulty cell is found now, and the lines are made as they are written."""
    parts, position = list[Spelled](), 0
    for block, run in groupby(table.columns, _block_of):
        columns: list[Any] = list(run)
        if block:
            parts.append(
                _of_block(block, np.array([c.cells.place for c in columns]), position, style)
            )
        else:
            parts += [_of_column(c, j, style) for j, c in enumerate(columns, position)]
        position += len(columns)
    rows = table.select(np.arange(table.length))
    blocks = row_blocks(len(rows), len(table.columns), max(BLOCK_CELLS, 256 * len(table.columns)))
    cells = (zip(*(part(rows[some]) for part in parts), strict=True) for some in blocks)
    if style.is_sparse:
        return ("{" + ",".join(filter(None, row)) + "}" for row in chain.from_iterable(cells))
    return map(style.separator.join, chain.from_iterable(cells))


def _block_of(column: Column) -> Block | None:
    is_plain = isinstance(column.cells, BlockCells) and column.kind == "numeric"
    return column.cells.block if is_plain else None  # type: ignore[attr-defined]


def _of_block(block: Block, places: Ints, start: int, style: Style) -> Spelled:
    if style.is_sparse and isinstance(block, SparseBlock):
        return lambda rows: (
            ",".join(f"{start + j} {text}" for j, text in cells)
            for cells in block.stored_cells(rows, places, style.missing)
        )
    return lambda rows: block.lines(rows, places, style.separator, style.missing)


def _of_column(column: Column, position: int, style: Style) -> Spelled:
    if column.kind == "numeric" and not (style.keeps_times and column.clock):
        is_plain = column.plain_numbers is not None and column.origin.decimal_mark != ","
        if is_plain and not (np.isnan(column.numbers).any() or style.is_sparse):
            return column.cells.at
        values, codes = _plain_numbers(column)
    else:
        values, codes = _with_padding(column) if column.kind == "text" else column.written
        values = list(map(style.escape, values))
    texts = [f"{position} " * style.is_sparse + text for text in [*values, style.missing]]
    return lambda rows: map(texts.__getitem__, codes[rows].tolist())


def _plain_numbers(column: Column) -> Coded:
    """Each number in its own spelling, so that no digit is lost, unless that is a local one."""
    written, numbers = column.written, column.numbers
    if all(map(spelling.PLAIN_NUMBER.fullmatch, written.values)):
        return written
    number_of = dict(zip(written.codes.tolist(), numbers.tolist(), strict=True))
    position = {value: code for code, value in enumerate(written.values)}

    def plain(text: str) -> str | None:
        if spelling.is_missing_number(text):
            return None
        number = number_of[position[text]]
        is_plain = spelling.PLAIN_NUMBER.fullmatch(text) and float(text) == number
        return text if is_plain else repr(number)

    return written.renamed(plain)


def _with_padding(column: Column) -> Coded:
    """Spaces around running text are part of its value."""
    tidy = column.origin.tidy
    if tidy is None or column.stated_kind == "string":
        return column.written
    return column.cells.coded().renamed(lambda text: tidy(text) and spelling.unguard_formula(text))
