"""The linear part of `auto` in terms of the file's own columns, categories and words."""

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


def pair_names(basis: Basis, names: list[str]) -> list[str]:
    spans = basis.spans()

    def name(place: int) -> str:
        if place >= spans.categories.start:
            return names[place - len(basis.piece_means)]
        piece = place - spans.pieces.start
        column, middle = names[basis.piece_columns[piece]], basis.piece_ends[:, piece].mean()
        return f"{column}=?" if np.isnan(middle) else f"{column}>{middle:.4g}"

    return [f"{name(first)} & {name(second)}" for first, second in basis.pairs.T.tolist()]


def linear_form(basis: Basis, theta: Floats, features: int) -> LinearForm:
    """A number's weight is the slope of the line that best fits its curve, so this only sums the
    model up."""
    weights = np.array(theta[:, :-1] @ gathering(basis, features))
    spreads, curves = np.ones(weights.shape[1]), {}
    for column, deviation in enumerate(basis.deviations.tolist()):
        spreads[column] = 0 if deviation == np.inf else deviation
        weights[:, column] = theta[:, column] / deviation
        own = np.flatnonzero((basis.piece_columns == column) & ~np.isnan(basis.piece_ends[0]))
        piece_weights = theta[:, basis.spans().pieces][:, own]
        if piece_weights.any():
            ends, reach = basis.piece_ends[:, own], 2 * deviation * np.array([-1, 1])
            x = np.unique(ends.clip(*(basis.means[column] + reach)))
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
