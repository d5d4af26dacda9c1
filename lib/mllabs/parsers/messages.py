"""A file of messages in two classes, such as the SMS Spam Collection."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from mllabs.parsers.dataset import training_examples
from mllabs.parsers.delimited import read_delimited
from mllabs.parsers.spelling import match_key
from mllabs.support.arrays import Ints
from mllabs.support.errors import FileError, quoted

_POSITIVE = "spam", "1.0", "true", "yes"


class Messages(NamedTuple):
    texts: list[str]
    labels: Ints  # 1 for the positive class
    classes: list[str]  # the negative class, then the positive one


def read_messages(path: Path) -> Messages:
    """The positive class is the one called spam, 1, true or yes, or else the rarer one."""
    table = read_delimited(path)
    if len(table.columns) != 2:
        raise FileError(path, f"expected a label and a message, found {len(table.columns)} columns")
    label, text = sorted(table.columns, key=lambda column: len(column.written.values))
    examples, _ = training_examples(table, label)
    classes, codes = examples.labels
    if len(classes) != 2:
        raise FileError(path, f"expected two classes, found {len(classes)}: {quoted(', '.join(classes))}")
    named = [code for code, name in enumerate(classes) if match_key(name) in _POSITIVE]
    positive = named[0] if len(named) == 1 else int(examples.labels.counts().argmin())
    written = text.cells.coded()  # a message that is only "?" is not a missing one
    texts = written._replace(codes=examples.X.select(written.codes)).texts()
    return Messages(
        [(message or "").strip() for message in texts],
        (codes == positive).astype(np.intp),
        [classes[1 - positive], classes[positive]],
    )
