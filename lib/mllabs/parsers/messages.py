"""A file of messages in two classes, such as the SMS Spam Collection."""

import csv
import re
import warnings
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mllabs.parsers.cells import Cells
from mllabs.parsers.column import Column, Origin
from mllabs.parsers.dataset import Source, training_examples, without_index
from mllabs.parsers.delimited import read_delimited
from mllabs.parsers.rows import Dialect, split_rows
from mllabs.parsers.spelling import match_key
from mllabs.parsers.table import Table
from mllabs.parsers.text import decode, read_bytes
from mllabs.support.arrays import Ints
from mllabs.support.errors import FileError, Note, quoted

_POSITIVE = "spam", "1.0", "true", "yes"


class Messages(NamedTuple):
    texts: list[str]
    labels: Ints  # 1 for the positive class
    classes: list[str]  # the negative class, then the positive one


def read_messages(path: Path) -> Messages:
    """The positive class is the one called spam, 1, true or yes, or else the rarer one."""
    with warnings.catch_warnings():
        # With two classes, the first row's label shows whether it is a header.
        warnings.filterwarnings("ignore", ".*assumed that line", Note)
        table = without_index(read_delimited(path))
    if len(table.columns) != 2:
        raise FileError(path, f"expected a label and a message, found {len(table.columns)} columns")
    label, text = sorted(table.columns, key=lambda column: len(column.written.values))
    examples, _ = training_examples(table, label)
    classes, codes = examples.labels
    if len(classes) != 2:
        raise FileError(
            path, f"expected two classes, found {len(classes)}: {quoted(', '.join(classes))}"
        )
    named = [code for code, name in enumerate(classes) if match_key(name) in _POSITIVE]
    positive = named[0] if len(named) == 1 else int(examples.labels.counts().argmin())
    written = text.cells.coded()  # a message that is only "?" is not a missing one
    texts = written._replace(codes=examples.X.select(written.codes)).texts()
    return Messages(
        [(message or "").strip() for message in texts],
        (codes == positive).astype(np.intp),
        [classes[1 - positive], classes[positive]],
    )


def read_bare_messages(
    path: Path, source: Source, classes: list[str], encoding: str, header: bool | None
) -> Table | None:
    """One message a line, commas and all. None if the file shows that it is a table instead."""
    text = decode(read_bytes(path), path, encoding, errors="replace")
    lines = [line for line in text.split("\n") if line.strip()]
    sample = [
        [match_key(cell.strip('" ')) for cell in re.split("[,;|\t]", line)] for line in lines[:50]
    ]
    names, labels = set(map(match_key, source.names)), {"", "?", *map(match_key, classes)}
    end = 0 if source.names[0] == source.label else -1
    labelled = sum(len(cells) > 1 and cells[end] in labels for cells in sample)
    if (
        not lines
        or 2 * labelled > len(sample)
        or any(len(c) > 1 and names >= set(c) - {""} for c in sample[:20])
    ):
        return None
    if header or (header is None and sample[0][0] in names):
        if len(sample[0]) > 1:
            return None
        lines = lines[1:]
    if path.suffix.lower() == ".csv" and any(line.startswith('"') for line in lines):
        rows = split_rows(lines, Dialect(",", trims=False))  # a quoted message may span lines
        with suppress(csv.Error):
            lines = [",".join(row.cells) for row in rows]
    return Table([Column(source.features[0], Cells(lines), Origin(path), "text")], len(lines))
