"""Descriptive statistics of columns."""

import numpy as np

from mllabs.support.arrays import Floats

STATISTICS = "mean", "std", "min", "25%", "50%", "75%", "max"
REDUNDANT_CORRELATION = 0.9


def summarize(numbers: Floats) -> dict[str, float]:
    """STATISTICS of the cells that are not missing, with the sample standard deviation."""
    present = numbers[~np.isnan(numbers)]
    if not len(present):
        return {}
    deviation = (present - present[0]).std(ddof=min(len(present) - 1, 1))
    values = present.mean(), deviation, *np.quantile(present, [0, 0.25, 0.5, 0.75, 1])
    return dict(zip(STATISTICS, map(float, values), strict=True))


def redundant_pairs(standardized: Floats) -> list[tuple[int, int, float]]:
    """Pairs of columns that nearly repeat each other, with their correlation, strongest first."""
    correlations = standardized.T @ standardized / len(standardized)
    pairs = zip(*np.nonzero(np.triu(abs(correlations) >= REDUNDANT_CORRELATION, 1)), strict=True)
    return sorted(((i, j, float(correlations[i, j])) for i, j in pairs), key=lambda p: -abs(p[2]))
