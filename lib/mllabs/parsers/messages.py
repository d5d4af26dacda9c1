"""A file of messages in two classes, such as the SMS Spam Collection."""

import warnings
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mllabs.parsers.csv.reader import read_delimited
from mllabs.parsers.reading import NOTHING, PLAIN
from mllabs.support.arrays import Ints
from mllabs.support.errors import FileError, Note, quoted
from mllabs.tables.examples import training_examples, without_index
from mllabs.tables.matching import match_key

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
        table = without_index(read_delimited(path, PLAIN, NOTHING))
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
