"""The handout's two transformations: categories into 0/1 columns, and numbers into bins."""

from itertools import pairwise

import numpy as np

from mllabs.support.limits import check_dense
from mllabs.tables.cells import Coded, CodedCells
from mllabs.tables.column import Column, Origin


def one_hot_columns(column: Column) -> list[Column]:
    """A numeric column for each category. A missing cell stays missing in all of them."""
    coded = column.categories
    check_dense(len(coded.codes), len(coded.values), f"the one-hot form of {column.name!r}")
    columns = []
    for code, value in enumerate(coded.values):
        indicator = coded.recoded(["0", "1"], [int(c == code) for c in range(len(coded.values))])
        name = f"{column.name}={value}"
        columns.append(Column(name, CodedCells(indicator), Origin(column.origin.path), "numeric"))
    return columns


def binned_column(column: Column, bins: int) -> Column:
    """Categories that hold about equally many rows. Repeated values can make them fewer."""
    numbers = column.numbers
    present = numbers[~np.isnan(numbers)]
    if not len(present):
        return column
    shares = np.linspace(0, 1, min(bins, len(present)) + 1)[1:-1]
    cuts = np.unique(np.quantile(present, shares, method="inverted_cdf"))
    below_top = present[present < present.max()]
    cuts = np.unique(cuts.clip(max=below_top.max())) if len(below_top) else cuts[:0]
    edges = ["-inf", *(repr(cut).removesuffix(".0") for cut in cuts.tolist()), "inf"]
    names = [f"({low}..{high}]" for low, high in pairwise(edges)]
    codes = np.where(np.isnan(numbers), -1, np.searchsorted(cuts, numbers))
    cells = CodedCells(Coded(names, codes))
    return Column(column.name, cells, Origin(column.origin.path), "categorical", names)
