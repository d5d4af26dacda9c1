"""What `convert` does to a column. Each is fitted on `like`, which may be the column itself."""

from itertools import pairwise

import numpy as np

from mllabs.support.errors import FileError, note, quoted
from mllabs.support.limits import check_dense
from mllabs.tables.blocks import SparseBlock, SparseColumn
from mllabs.tables.cells import Coded, CodedCells
from mllabs.tables.column import Column, Origin
from mllabs.tables.dates import read_dates
from mllabs.tables.kinds import Kind
from mllabs.tables.spelling import natural_order

RESULT = Origin("the result")


def made_column(name: str, coded: Coded, kind: Kind) -> Column:
    declared = coded.values if kind == "categorical" else None
    return Column(name, CodedCells(coded), RESULT, kind, declared)


def one_hot_columns(column: Column, like: Column) -> list[Column]:
    """A numeric column for each category. A missing cell stays missing in all of them."""
    values, missing = like.categories.values, column.written.codes < 0
    check_dense(len(missing), len(values), f"the one-hot form of {like.name!r}")
    codes = column.categories.among(values).codes
    rows = np.repeat(np.arange(len(codes)), np.where(missing, len(values), codes >= 0))
    places = np.where(missing[rows], np.arange(len(rows)) - rows.searchsorted(rows), codes[rows])
    block = SparseBlock((len(codes), len(values)), rows, places, 1 + missing[rows], ["0", "1", ""])
    return [SparseColumn(f"{like.name}={v}", block, j, RESULT) for j, v in enumerate(values)]


def binned_column(column: Column, like: Column, bins: int) -> Column:
    """Categories that hold about equally many rows. Repeated values can make them fewer."""
    present = like.numbers[~np.isnan(like.numbers)]
    if not len(present):
        return column
    shares = np.linspace(0, 1, min(bins, len(present)) + 1)[1:-1]
    cuts = np.unique(np.quantile(present, shares, method="inverted_cdf"))
    below_top = present[present < present.max()]
    cuts = np.unique(cuts.clip(max=below_top.max())) if len(below_top) else cuts[:0]
    edges = ["-inf", *(repr(cut + 0.0).removesuffix(".0") for cut in cuts.tolist()), "inf"]
    names = [f"({low}..{high}]" for low, high in pairwise(edges)]
    codes = np.where(np.isnan(column.numbers), -1, np.searchsorted(cuts, column.numbers))
    return made_column(like.name, Coded(names, codes), "categorical")


def declared_column(column: Column, like: Column) -> Column:
    """As an ARFF header would declare `like`."""
    if like.kind == "categorical":
        return nominal_column(column, like)
    return dated_column(column, like) if like.kind == "date" else column


def nominal_column(column: Column, like: Column) -> Column:
    """With the value list of `like`, since Weka tests only on a file with the training header."""
    coded = column.written.among(like.declared or natural_order(like.written.values))
    if lost := int((coded.codes < 0).sum() - (column.written.codes < 0).sum()):
        cause = f"{quoted(like.name)} has categories that training lacks"
        note(f"{cause}: {lost} cells are written as ?")
    return made_column(like.name, coded, "categorical")


def dated_column(column: Column, like: Column) -> Column:
    """With its dates in ISO 8601, unless the file has declared their format."""
    if column.date_format is not None:
        return column
    values = column.written.values
    if read_dates(like.written.values) is None:
        cause = "the day and the month could be swapped, or a cell is no date"
        note(f"{quoted(like.name)} is written as text, since {cause}; write dates as 2024-01-31")
        return column
    if (moments := read_dates([*values, *like.written.values])) is None:
        cause = f"the dates of {quoted(like.name)} are not written as in the training file"
        raise FileError(column.origin.path, cause)
    texts = [moment.isoformat(" ", "milliseconds") for moment in moments]
    length = next(n for n in (10, 19, 23) if not any(t[n:].strip(" 0:.") for t in texts))
    spelled = dict(zip(values, (text[:length] for text in texts), strict=False))
    dated = made_column(like.name, column.written.renamed(spelled.get), "date")
    dated.date_format = '"yyyy-MM-dd' + {10: "", 19: " HH:mm:ss", 23: " HH:mm:ss.SSS"}[length] + '"'
    return dated
