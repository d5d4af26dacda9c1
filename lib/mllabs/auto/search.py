"""Which candidates to use, and how much of each, judged on rows that they were not fitted to."""

import math
from collections import Counter
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from mllabs.auto import neighbors
from mllabs.auto.basis import fit_basis
from mllabs.auto.linear import PLAIN, Labelled, Linear, fit_linear
from mllabs.auto.neighbors import KS, Near, Voters
from mllabs.evaluation.metrics import log_loss
from mllabs.evaluation.scorecard import Predictions, merit_of
from mllabs.evaluation.splits import Split, stratified_folds
from mllabs.features.schema import Parts
from mllabs.kernels.parallel import in_parallel
from mllabs.kernels.sums import one_hot
from mllabs.models.linear import linear_scores
from mllabs.models.softmax import softmax
from mllabs.support.arrays import Floats, Ints

FOLDS, FEWEST_ROWS = 3, 10
ENOUGH_HELD, MOST_ROWS = 400, 3000  # no further fold is tried after so many rows; the sample
FEWEST_OF_CLASS = 150  # in the sample, if it has so many rows
ROUNDS = 6  # so each linear candidate has a share of so many sixths
NEAR_SHARES = np.arange(10) / 10  # never all, so that no class gets a probability of 0

Loss = Callable[[Floats], Any]


class Recipe(NamedTuple):
    linear: dict[Linear, float]  # each one's share in the mean of their scores
    near: Near | None = None
    near_share: float = 0.0  # of the probability


def best_recipe(
    parts: Parts, rows: Labelled, groups: Ints | None, metric: str, seed: int
) -> Recipe:
    sample, rows = _sample(rows)
    parts, y, groups = parts.rows(sample), rows.y, None if groups is None else groups[sample]
    if len(y if groups is None else np.unique(groups)) < FEWEST_ROWS or rows.classes < 2:
        return Recipe({Linear(PLAIN, 1.0): 1.0})
    splits = stratified_folds(y, FOLDS, seed, groups)[: math.ceil(ENOUGH_HELD * FOLDS / len(y))]
    folds = in_parallel(lambda split: _held_out(parts, rows, split), splits)
    common = [c for c in folds[0] if all(c in fold for fold in folds)]
    outputs = {c: np.concatenate([fold[c] for fold in folds]) for c in common}
    held = np.concatenate([held for _, held in splits])
    loss = _loss(rows.take(held), metric)

    scores = {c: output for c, output in outputs.items() if isinstance(c, Linear)}
    losses = {c: loss(softmax(found)) for c, found in scores.items()}
    # One penalty for each family, and then a greedy mean, which may take a candidate again.
    finalists = {c.family: c for c in sorted(losses, key=losses.__getitem__, reverse=True)}.values()
    taken, total = list[Linear](), np.zeros((len(held), rows.classes))
    for count in range(1, ROUNDS + 1):
        taken.append(min(finalists, key=lambda c: loss(softmax((total + scores[c]) / count))))
        total += scores[taken[-1]]
    linear = {c: times / ROUNDS for c, times in Counter(taken).most_common()}

    votes = {c: output for c, output in outputs.items() if isinstance(c, Near)}
    fitted = softmax(total / ROUNDS)
    if not votes:
        return Recipe(linear)
    near = min(votes, key=lambda c: loss((fitted + votes[c]) / 2))
    share = min(NEAR_SHARES.tolist(), key=lambda s: loss((1 - s) * fitted + s * votes[near]))
    return Recipe(linear, near if share else None, share)


def _sample(rows: Labelled) -> tuple[Ints, Labelled]:
    """The first rows, which are in random order, and more of any rare class. Their weights give
    each class the share that it has of all the rows."""
    y, weights, classes = rows
    by_class, counts = np.argsort(y, kind="stable"), np.bincount(y)
    ranks = np.arange(len(y)) - (counts.cumsum() - counts)[y[by_class]]
    of_rare = by_class[ranks < min(FEWEST_OF_CLASS, MOST_ROWS / classes)]
    chosen = np.union1d(np.arange(min(len(y), MOST_ROWS)), of_rare)
    kept = np.bincount(y[chosen], weights[chosen], classes).clip(min=1e-300)
    weights = weights[chosen] * (np.bincount(y, weights, classes) / kept)[y[chosen]]
    return chosen, Labelled(y[chosen], weights / weights.mean(), classes)


def _held_out(parts: Parts, rows: Labelled, split: Split) -> dict[Linear | Near, Floats]:
    """Each linear candidate's scores of the held-out rows, and the other candidates' votes."""
    own, training = parts.rows(split[0]), rows.take(split[0])
    basis = fit_basis(own, *training)
    basis, X, thetas = fit_linear(basis, basis.matrix(own), training, None)
    X_held = basis.matrix(parts.rows(split[1]))
    outputs: dict[Linear | Near, Floats] = {
        c: linear_scores(t, X_held).T for c, t in thetas.items()
    }
    for name, scales in neighbors.scalings(basis, X, training).items():
        voters = Voters(neighbors.scaled(X, scales), training, max(KS))
        shares = voters.shares(neighbors.scaled(X_held, scales), KS)
        outputs.update(zip((Near(name, k) for k in KS), shares, strict=True))
    return outputs


def _loss(rows: Labelled, metric: str) -> Loss:
    """Accuracy jumps from one candidate to the next by luck, so the Brier score stands in for it,
    and breaks the ties of the others."""
    targets = one_hot(rows.y, rows.classes)

    def loss(p: Floats) -> tuple[float, float]:
        brier = float(rows.weights @ np.square(p - targets).sum(axis=1))
        if metric in ("accuracy", "balanced_accuracy"):
            return 0, brier
        if metric == "log_loss":
            return log_loss(rows.y, p, rows.weights), brier
        return -merit_of(rows.y, Predictions(p.argmax(axis=1), p), metric), brier

    return loss
