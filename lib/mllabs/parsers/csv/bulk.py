"""Large, plain tables through pyarrow's tokenizer.

Anything irregular is left to rows.py, which gives the same cells or names the faulty line.
"""

from functools import cached_property, reduce
from itertools import product
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from mllabs.support.arrays import Floats, Ints
from mllabs.tables.cells import Cells, Coded
from mllabs.tables.spelling import MISSING, MISSING_NUMBER

_CASED = (product(*zip(word, word.upper(), strict=True)) for word in MISSING_NUMBER)
_NO_NUMBER = [*MISSING, *("".join(letters) for word in _CASED for letters in word)]


class ArrowCells(Cells):
    def __init__(self, strings: Any) -> None:
        self.strings = strings

    def coded(self) -> Coded:
        encoded = self.strings.dictionary_encode().combine_chunks()
        return Coded(encoded.dictionary.to_pylist(), np.asarray(np.from_dlpack(encoded.indices)))

    def plain_numbers(self, decimal_mark: str | None) -> Floats | None:
        strings = self.strings
        if decimal_mark == ",":
            if pc.any(pc.match_substring(strings, ".")).as_py():
                return None
            strings = pc.replace_substring(strings, ",", ".")
        # A failing cast is slow, so the first rows go ahead as a trial.
        return None if _cast(strings[:1000]) is None else _cast(strings)

    def has_leading_zero(self) -> bool:
        from_zero = self.strings.filter(pc.starts_with(self.strings, "0"))
        return bool(pc.any(pc.utf8_is_digit(pc.utf8_slice_codeunits(from_zero, 1, 2))).as_py())

    def at(self, rows: Ints) -> list[str]:
        buffer = pa.py_buffer(rows.astype(np.int64))
        places = pa.Array.from_buffers(pa.int64(), len(rows), [None, buffer])
        return list(self._whole.take(places).to_pylist())

    @cached_property
    def _whole(self) -> Any:
        return self.strings.combine_chunks()


def _cast(strings: Any) -> Floats | None:
    missing = pc.is_in(strings, _string_array(_NO_NUMBER))
    any_missing = pc.any(missing).as_py()
    try:
        present = pc.cast(strings.filter(pc.invert(missing)) if any_missing else strings, "float64")
    except pa.ArrowInvalid:
        return None
    found = np.asarray(np.from_dlpack(present.combine_chunks()) if len(present) else [], float)
    if not np.isfinite(found).all():
        return None
    if not any_missing:
        return found
    numbers = np.full(len(strings), np.nan)
    numbers[np.from_dlpack(pc.cast(missing, pa.uint8()).combine_chunks()) == 0] = found
    return numbers


def _string_array(texts: list[str]) -> Any:
    """pa.array(texts). Like `to_numpy`, that would import pandas where it is installed."""
    offsets = np.cumsum([0, *map(len, texts)], dtype=np.int32)
    buffers = pa.py_buffer(offsets), pa.py_buffer("".join(texts).encode("ascii"))
    return pa.StringArray.from_buffers(len(texts), *buffers)


def read_plain_rows(
    text: str, separator: str, quote: str | None, width: int
) -> tuple[list[Cells], int] | None:
    """The columns and their length, or None unless every row is one line of `width` cells."""
    quote = quote if quote and quote in text else None
    if separator == " " or text.startswith("\ufeff") or (quote and " " + quote in text):
        return None
    names, quoted = [str(position) for position in range(width)], bool(quote)
    options = (
        csv.ReadOptions(column_names=names, block_size=max(2**22, width * 2**12)),
        csv.ParseOptions(delimiter=separator, quote_char=quote or False, newlines_in_values=quoted),
        csv.ConvertOptions(check_utf8=False, column_types=dict.fromkeys(names, pa.string())),
    )
    try:
        table = csv.read_csv(pa.py_buffer((text + "\n" if quote else text).encode()), *options)
    except pa.ArrowInvalid:
        return None
    columns = table.columns
    if quote and any(pc.any(pc.match_substring(c, "\n")).as_py() for c in columns):
        return None
    if " " in text or not text.isascii() or (separator != "\t" and "\t" in text):
        columns = [pc.utf8_trim_whitespace(column) for column in columns]
    if not pc.all(_filled(columns[0])).as_py():
        holds_anything = reduce(pc.or_, map(_filled, columns))
        columns = [column.filter(holds_anything) for column in columns]
    return ([ArrowCells(c) for c in columns], len(columns[0])) if len(columns[0]) else None


def _filled(strings: Any) -> Any:
    return pc.cast(pc.binary_length(strings), pa.bool_())
