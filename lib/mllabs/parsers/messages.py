"""A file of messages in two classes, such as the SMS Spam Collection."""

import csv
import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mllabs.parsers.csv.reader import read_delimited
from mllabs.parsers.csv.rows import Dialect, split_rows
from mllabs.parsers.text import decode, read_bytes
from mllabs.support.arrays import Ints
from mllabs.support.errors import FileError, Note, quoted
from mllabs.tables.cells import Cells
from mllabs.tables.column import Column, Origin
from mllabs.tables.examples import Source, training_examples, without_index
from mllabs.tables.matching import match_key, name_key
from mllabs.tables.table import Table

_USUAL_NAMES = "label", "class", "category", "id", "text", "message", "sms", "v1", "v2"
_POSITIVE = "spam", "1", "yes"


class Messages(NamedTuple):
    texts: list[str]
    labels: Ints  # 1 for the positive class
    classes: list[str]  # the negative class, then the positive one


def read_messages(path: Path) -> Messages:
    """The positive class is the one called spam, 1, true or yes, or else the rarer one."""
    with warnings.catch_warnings():
        # With two classes, the first row's label shows whether it is a header.
        warnings.filterwarnings("ignore", ".*assumed that line", Note)
        table = without_index(read_delimited(path, "utf-8", None))
    if len(table.columns) != 2:
        raise FileError(path, f"expected a label and a message, found {len(table.columns)} columns")
    label, text = sorted(table.columns, key=lambda c: (c.kind == "text", len(c.written.values)))
    examples, _ = training_examples(table, label)
    classes, codes = examples.labels
    if len(classes) != 2:
        listed = quoted(", ".join(classes))
        raise FileError(path, f"expected two classes, found {len(classes)}: {listed}")
    named = [code for code, name in enumerate(classes) if match_key(name) in _POSITIVE]
    positive = named[0] if len(named) == 1 else int(examples.labels.counts().argmin())
    written = text.cells.coded()  # a message that is only "?" is not a missing one
    values = [value.strip() for value in [*written.values, ""]]
    texts = [values[code] for code in examples.X.select(written.codes).tolist()]
    labels = (codes == positive).astype(np.intp)
    return Messages(texts, labels, [classes[1 - positive], classes[positive]])


def read_new_messages(
    path: Path, source: Source, classes: list[str], encoding: str, header: bool | None
) -> Table:
    """For a model of text alone: a table with a column of messages, or one message a line."""
    text, (name,) = decode(read_bytes(path), path, encoding, errors="replace"), source.features
    lines = [line for line in text.split("\n") if line.strip()]
    sample = [[name_key(c.strip('" ')) for c in re.split("[,;|\t]", line)] for line in lines[:50]]
    names = {"", *_USUAL_NAMES, *map(name_key, source.names)}
    labels = {"", "?", *map(name_key, classes)}

    def is_header(cells: list[str]) -> bool:
        return names >= set(cells) or (name_key(name) in cells and " " not in max(cells, key=len))

    if header is None and sample and is_header(sample[0]):
        header = True
    labelled = sum(len(cells) > 1 and bool({cells[0], cells[-1]} & labels) for cells in sample)
    first_rows = sample[: 1 if header else 20]
    headed = any(len(cells) > 1 and (header or is_header(cells)) for cells in first_rows)
    if not lines or headed or 2 * labelled > len(sample):
        table = read_delimited(path, encoding, header, source.names, text)
        (found,) = table.find([name]) if table.named else [None]
        longest = max(table.columns, key=lambda column: sum(map(len, column.written.values)))
        return Table([found or longest], table.length, named=False)
    lines = lines[bool(header) :]
    if path.suffix.lower() == ".csv" and any(line.startswith('"') for line in lines):
        with suppress(csv.Error):  # a quoted message may span lines
            rows = split_rows(lines, Dialect(",", trims=False), strict=True)
            lines = [",".join(row.cells) for row in rows]
    return Table([Column(name, Cells(lines), Origin(path), "text")], len(lines))
