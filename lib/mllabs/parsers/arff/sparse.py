"""Columns from the cells that ARFF rows give. A sparse row leaves out its zeros."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from mllabs.parsers.arff.header import Attribute
from mllabs.support import limits
from mllabs.support.arrays import Array, Ints
from mllabs.tables.blocks import BlockCells, SparseBlock
from mllabs.tables.cells import Cells, CodedCells, encode, marked_missing

# Numbers stay sparse if there are so many, and at most this share of them is given.
FEWEST_CELLS, MOST_GIVEN = 1_000_000, 0.2


class GivenCells(NamedTuple):
    length: int  # of the table
    rows: Ints
    positions: Ints
    texts: Array


def columns_of(given: GivenCells, attributes: list[Attribute], marks: Sequence[str]) -> list[Cells]:
    is_numeric = np.array([attribute.kind == "numeric" for attribute in attributes])
    block = _sparse_numbers(given, is_numeric, marks)
    in_block = is_numeric & (block is not None)
    limits.check_dense(given.length, int((~in_block).sum()), "the table")
    order = np.argsort(given.positions, kind="stable")
    starts = given.positions[order].searchsorted(np.arange(len(attributes) + 1)).tolist()
    return [
        BlockCells(block, j)
        if block and in_block[j]
        else _filled(attribute, given, order[starts[j] : starts[j + 1]])
        for j, attribute in enumerate(attributes)
    ]


def _filled(attribute: Attribute, given: GivenCells, own: Ints) -> Cells:
    if len(texts := given.texts[own].tolist()) == given.length:
        return Cells(texts)
    # The zero of a nominal attribute is its first value.
    default = "0" if attribute.kind == "numeric" else next(iter(attribute.values or []), None)
    coded = encode([default, *texts])
    codes = np.full(given.length, coded.codes[0], np.min_scalar_type(-len(coded.values) - 1))
    codes[given.rows[own]] = coded.codes[1:]
    return CodedCells(coded._replace(codes=codes))


def _sparse_numbers(
    given: GivenCells, is_numeric: Array, marks: Sequence[str]
) -> SparseBlock | None:
    """None also where a cell needs the closer look that a whole column gets."""
    own, cells = is_numeric[given.positions], given.length * int(is_numeric.sum())
    if cells < FEWEST_CELLS or own.sum() > MOST_GIVEN * cells:
        return None
    values, codes = marked_missing(Cells(["0", *given.texts[own]]), marks, None).coded()
    numbers = Cells(values).plain_numbers(".")
    if codes[0] < 0 or numbers is None or not (abs(numbers) <= limits.MAGNITUDE).all():
        return None
    shape, values = (given.length, len(is_numeric)), [*values, ""]
    return SparseBlock(shape, given.rows[own], given.positions[own], codes[1:], values)
