"""Descriptive statistics of columns and of texts."""

import html
from collections.abc import Sequence

import numpy as np

from mllabs.features.normalizing import STOP_WORDS
from mllabs.features.tokens import bag_of_words
from mllabs.kernels.moments import moments_by_group
from mllabs.kernels.sums import dense_columns, sums_by_group
from mllabs.support.arrays import Array, Floats, Matrix, dense, is_sparse, stored_counts

STATISTICS = "mean", "std", "min", "25%", "50%", "75%", "max"
REDUNDANT_CORRELATION = 0.9


def summarize(numbers: Floats) -> dict[str, float]:
    """STATISTICS of the cells that are not missing, with the sample standard deviation."""
    return {
        name: value for name, value in summaries(numbers[:, None])[0].items() if name in STATISTICS
    }


def summaries(X: Matrix) -> list[dict[str, float]]:
    """For each column, how many cells are `missing`, and the STATISTICS of any others."""
    (n, d), places = X.shape, np.arange(X.shape[1])
    counts, table = np.zeros(d, int), np.zeros((d, len(STATISTICS)))
    if is_sparse(X):  # with so few cells that are not 0, every quartile is 0
        (known,), (table[:, 0],), (variances,) = moments_by_group(X, np.zeros(n, int), 1)
        counts[:], table[:, 1] = known, np.sqrt(variances * known / (known - 1).clip(min=1))
        table[:, 2], table[:, 6] = dense(X.nanmin(axis=0)), dense(X.nanmax(axis=0))
        X = X[:, places := np.flatnonzero(4 * (stored_counts(X) + 1) >= known)]
    for some, columns in dense_columns(X):
        ordered, own = np.sort(columns, axis=1), places[some]
        counts[own] = (ordered == ordered).sum(axis=1)
        for count in set(counts[own].tolist()) - {0}:
            present = ordered[alike := counts[own] == count, :count]
            deviations = (present - present[:, :1]).std(axis=1, ddof=min(count - 1, 1))
            quartiles = np.quantile(present, [0, 0.25, 0.5, 0.75, 1], axis=1)
            table[own[alike]] = np.column_stack([present.mean(axis=1), deviations, *quartiles])
    return [
        {"missing": n - count} | dict(zip(STATISTICS, row, strict=True) if count else ())
        for count, row in zip(counts.tolist(), table.tolist(), strict=True)
    ]


def redundant_pairs(standardized: Floats) -> list[tuple[int, int, float]]:
    """Pairs of columns that nearly repeat each other, with their correlation, strongest first."""
    correlations = standardized.T @ standardized / len(standardized)
    pairs = zip(*np.nonzero(np.triu(abs(correlations) >= REDUNDANT_CORRELATION, 1)), strict=True)
    return sorted(((i, j, float(correlations[i, j])) for i, j in pairs), key=lambda p: -abs(p[2]))


def telling_words(texts: Sequence[str], chosen: Array) -> dict[str, float]:
    """How many chosen texts have each word that takes a share of their words at least half as
    large again as of the other texts' words. Markup such as &lt; is no word."""
    bag = bag_of_words(list(map(html.unescape, texts)))
    others, own = sums_by_group(bag.counts.sign(), 1 * chosen, 2)
    is_telling = (own > 0) & (own * max(others.sum(), 1) >= 1.5 * others * own.sum())
    found = ((bag.words[j], float(own[j])) for j in np.flatnonzero(is_telling))
    return {
        word: n for word, n in found if word.isalpha() and len(word) > 1 and word not in STOP_WORDS
    }
