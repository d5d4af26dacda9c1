"""The linear part of `auto` in terms of the file's own columns, categories and words."""

from collections.abc import Iterable

import numpy as np

from mllabs.auto.basis import Basis
from mllabs.auto.pieces import rises
from mllabs.estimators.classifier import LinearForm
from mllabs.support.arrays import Floats, Matrix, csr


def gathering(basis: Basis, features: int) -> Matrix:
    """Sparse 0 and 1, from the basis to the encoder's `features` and then the pairs. A piece goes
    to its column, and a run of letters, which means little to a reader, nowhere."""
    numbers, coded, pairs = len(basis.means), int(basis.sizes.sum()), basis.pairs.shape[1]
    own = np.arange(numbers), basis.piece_columns, numbers + np.arange(coded)
    targets = np.concatenate([*own, numbers + coded + basis.words, features + np.arange(pairs)])
    kept = np.ones(len(targets))
    kept[basis.spans().words] = basis.word_kinds < 2
    return csr((kept, (np.arange(len(targets)), targets)), shape=(len(targets), features + pairs))


def levelled(basis: Basis, theta: Floats) -> Floats:
    """With what all the values of a categorical column share moved into the bias. A rough fit
    leaves some there, and every value would then seem to speak for the commonest class."""
    theta, start = theta.copy(), basis.spans().categories.start
    for size in filter(None, basis.sizes.tolist()):
        shared = theta[:, start : start + size].mean(axis=1)
        theta[:, start : start + size] -= shared[:, None]
        theta[:, -1] += shared
        start += size
    return theta


def condition(basis: Basis, names: list[str], place: int, holds: bool) -> str:
    """In words, that a piece or a category is above its mean, or else below it."""
    spans = basis.spans()
    if place >= spans.categories.start:
        name = names[place - len(basis.piece_means)]
        return name if holds else f"not {name}"
    piece = place - spans.pieces.start
    column, (start, end) = names[basis.piece_columns[piece]], basis.piece_ends[:, piece]
    if np.isnan(start):
        return f"{column}=?" if holds else f"not {column}=?"
    return f"{column}{'>' if holds else '<'}{start + basis.piece_means[piece] * (end - start):.4g}"


def pair_name(
    basis: Basis, names: list[str], pair: int, sides: Iterable[bool] = (True, True)
) -> str:
    places = basis.pairs[:, pair].tolist()
    return " & ".join(condition(basis, names, *half) for half in zip(places, sides, strict=True))


def _bulk(ends: Floats) -> Floats:
    """The pieces' ends, with the outermost drawn in, since they may be outliers."""
    x = np.unique(ends)
    if len(x) < 4:
        return x
    reach = (x[-2] - x[1]) / 2
    return np.unique(x.clip(x[1] - reach, x[-2] + reach))


def linear_form(basis: Basis, theta: Floats, features: int) -> LinearForm:
    """A number's weight is the slope of the line that best fits its curve, so this only sums the
    model up."""
    theta = levelled(basis, theta)
    weights = np.array(theta[:, :-1] @ gathering(basis, features))
    spreads, curves = np.ones(weights.shape[1]), {}
    of_pieces, has_ends = theta[:, basis.spans().pieces], ~np.isnan(basis.piece_ends[0])
    for column, deviation in enumerate(basis.deviations.tolist()):
        spreads[column] = 0 if deviation == np.inf else deviation
        weights[:, column] = theta[:, column] / deviation
        own = np.flatnonzero((basis.piece_columns == column) & has_ends)
        piece_weights = of_pieces[:, own]
        if piece_weights.any():
            x = _bulk(ends := basis.piece_ends[:, own])
            curve = (
                piece_weights
                @ (rises(x[:, None].repeat(len(own), axis=1), ends) - basis.piece_means[own]).T
            )
            curve += weights[:, column, None] * (x - basis.means[column])
            centered = x - x.mean()
            weights[:, column], curves[column] = (
                curve @ centered / (centered @ centered),
                (x, curve),
            )
    intercepts = theta[:, -1] - weights[:, : len(basis.means)] @ basis.means
    return LinearForm(weights, intercepts, spreads, curves)
