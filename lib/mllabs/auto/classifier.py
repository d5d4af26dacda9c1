"""The classifier that chooses its own features, penalties and mix of models."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

import numpy as np

from mllabs.auto import neighbors, summary
from mllabs.auto.basis import Basis, fit_basis
from mllabs.auto.linear import BAYES, Labelled, fit_linear
from mllabs.auto.neighbors import Voters
from mllabs.auto.search import Recipe, best_recipe
from mllabs.estimators.classifier import Classifier, LinearForm, Scorer, linear_evidence
from mllabs.evaluation.leaks import copied_rows
from mllabs.evaluation.metrics import equal_classes
from mllabs.evaluation.scorecard import METRICS
from mllabs.features.classes import encode_labels
from mllabs.features.encoders import Encoder, PhraseEncoder
from mllabs.features.schema import Parts
from mllabs.kernels.parallel import one_blas_thread, over_blocks
from mllabs.models.linear import linear_scores
from mllabs.models.softmax import softmax
from mllabs.support.arrays import Array, Floats, Ints, Matrix, Weights, dense
from mllabs.support.errors import UsageError, note
from mllabs.tables.cells import Coded
from mllabs.tables.examples import Examples

MOST_ROWS = 200_000


class Blend(NamedTuple):
    choices: dict[str, Any]  # in words and numbers, for people
    basis: dict[str, Array]
    theta: Floats  # (K, features + 1): the mean of the linear candidates
    near_share: float
    k: int
    scales: Floats  # of the features, for the neighbours
    rows: Floats  # the training rows, so scaled, if neighbours have a share
    labels: Ints
    weights: Floats


@dataclass(eq=False)
class AutoClassifier(Classifier):
    """Logistic regression, on plain, bent and paired features, mixed with nearest neighbours or
    with Naive Bayes. Every choice is made by `metric` on training rows that are held out in turn,
    and `choices_` says what was chosen."""

    seed: int = 0
    metric: str = "accuracy"
    Learned = Blend
    holds_rows_out = True

    def check_settings(self) -> None:
        if not isinstance(self.seed, int | np.integer) or self.seed < 0:
            raise UsageError(f"seed must be a whole number of 0 or more, not {self.seed!r}")
        if self.metric not in METRICS:
            raise UsageError(f"metric must be one of {', '.join(METRICS)}, not {self.metric!r}")

    def _encoder(self) -> Encoder:
        return PhraseEncoder()

    def fit(  # type: ignore[override]
        self, X: Any, y: Any, classes: Any = None, sample_weight: Any = None, groups: Any = None
    ) -> Self:
        """Rows of one of the `groups` are held out together. By default, copies of a row are."""
        rows, _ = self._training_rows(X, sample_weight)
        if groups is None:
            codes = encode_labels(y, rows.shape[0], None, None)[1]
            groups = copied_rows(Examples(rows, Coded([], codes)))
        elif np.shape(groups) != rows.shape[:1]:
            raise UsageError("groups must have one value for each row")
        elif (groups := np.asarray(groups)).dtype == object:  # which may hold None beside text
            groups = groups.astype(str)
        return super().fit(rows, y, classes, sample_weight, groups=groups)

    train = fit  # type: ignore[assignment]

    def _learn(
        self, X: Parts, y: Ints, classes: int, weights: Weights, groups: Array | None = None
    ) -> Blend:
        weights = np.ones(len(y)) if weights is None else weights / weights.mean()
        if self.metric == "balanced_accuracy":
            weights = equal_classes(y, weights)
        # Shuffled, but from an order that does not depend on the one they came in.
        order = np.random.default_rng(self.seed).permutation(X.in_order(y, weights))[:MOST_ROWS]
        if len(y) > MOST_ROWS:
            note(f"auto learns from a sample of {MOST_ROWS:,} rows")
        if groups is not None:
            _, firsts, codes = np.unique(groups[order], return_index=True, return_inverse=True)
            groups = firsts[codes]
        parts, rows = X.rows(order), Labelled(y[order], weights[order], classes)
        with one_blas_thread():
            recipe = best_recipe(parts, rows, groups, self.metric, self.seed)
            return _blend(recipe, parts, rows)

    def _voters(self) -> Voters:
        learned = self.learned
        return Voters(
            learned.rows, Labelled(learned.labels, learned.weights, len(self.classes_)), learned.k
        )

    def _scorer(self) -> Scorer:
        learned, basis = self.learned, Basis(**self.learned.basis)
        voters = self._once(self._voters) if learned.near_share else None

        def scores(parts: Parts) -> Floats:
            found = linear_scores(learned.theta, X := basis.matrix(parts)).T
            if voters is None:
                return found
            votes = _votes(voters, X, learned)
            mixed = (1 - learned.near_share) * softmax(found) + learned.near_share * votes
            return np.asarray(np.log(mixed.clip(min=1e-300)))

        return scores

    def votes(self, X: Any) -> Floats:
        """(n, K): the neighbours' part of the probabilities, before it is given its share."""
        parts, learned = self.encoded(X)[0], self.learned
        voters, basis = self._once(self._voters), Basis(**learned.basis)
        return self._by_blocks(lambda rows: _votes(voters, basis.matrix(rows), learned), parts)

    @property
    def feature_names_(self) -> list[str]:
        names, basis = super().feature_names_, Basis(**self.learned.basis)
        return names + [
            summary.pair_name(basis, names, pair) for pair in range(basis.pairs.shape[1])
        ]

    def evidence_names(self, X: Parts) -> Callable[[int, int], str]:
        """A pair counts where neither half holds too, so it is named as it is in that row."""
        names, basis = self.encoder_.feature_names(), Basis(**self.learned.basis)
        matrix = basis.matrix(X)
        sides = [
            dense(matrix[:, p]) > m for p, m in zip(basis.pairs, basis.pair_means, strict=True)
        ]

        def name(row: int, feature: int) -> str:
            if (pair := feature - len(names)) < 0:
                return names[feature]
            return summary.pair_name(basis, names, pair, (side[row, pair] for side in sides))

        return name

    def evidence(self, X: Parts, winners: Ints, rivals: Ints) -> Matrix:
        basis = Basis(**self.learned.basis)
        theta = summary.levelled(basis, self.learned.theta)
        terms = linear_evidence(basis.matrix(X), theta, winners, rivals)
        return terms @ summary.gathering(basis, len(self.encoder_.feature_names()))

    def linear_form(self) -> LinearForm:
        return summary.linear_form(
            Basis(**self.learned.basis), self.learned.theta, len(self.encoder_.feature_names())
        )

    def _by_blocks(self, work: Callable[[Any], Array], X: Any) -> Array:
        return np.concatenate(over_blocks(lambda rows: work(X.rows(rows)), X.length, 1, 4096))


def _votes(voters: Voters, X: Floats, learned: Blend) -> Floats:
    return voters.shares(neighbors.scaled(X, learned.scales), (learned.k,))[0]


def _blend(recipe: Recipe, parts: Parts, rows: Labelled) -> Blend:
    basis = fit_basis(parts, *rows)
    basis, X, thetas = fit_linear(basis, basis.matrix(parts), rows, recipe.linear)
    theta = np.sum([share * thetas[c] for c, share in recipe.linear.items()], axis=0)
    scales = neighbors.scalings(basis, X, rows).get(recipe.near.distance) if recipe.near else None
    if recipe.near is None or scales is None:
        nothing = np.zeros(0), np.zeros((0, 0)), rows.y[:0], np.zeros(0)
        return Blend(_choices(Recipe(recipe.linear)), basis._asdict(), theta, 0.0, 0, *nothing)
    points, settings = neighbors.scaled(X, scales), (recipe.near_share, recipe.near.k, scales)
    return Blend(_choices(recipe), basis._asdict(), theta, *settings, points, rows.y, rows.weights)


def _choices(recipe: Recipe) -> dict[str, Any]:
    members: list[dict[str, Any]] = []
    for (family, strength), share in recipe.linear.items():
        setting = {"smoothing" if family == BAYES else "l2": strength}
        whole_share = round(share * (1 - recipe.near_share), 3)
        members.append({"model": family} | setting | {"share": whole_share})
    if recipe.near:
        distance, k = recipe.near
        members.append({"model": f"knn on {distance}", "k": k, "share": recipe.near_share})
    return {"members": sorted(members, key=lambda member: -member["share"])}
