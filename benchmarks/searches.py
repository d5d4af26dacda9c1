"""The two model searches, each against the same search made one fit at a time."""

from collections.abc import Callable
from itertools import product
from pathlib import Path
from typing import Any

from mllabs.estimators.linear import SoftmaxRegression
from mllabs.evaluation import text_selection
from mllabs.evaluation.softmax_grid import HANDOUT_GRID, grid_accuracies
from mllabs.evaluation.splits import stratified_folds
from mllabs.evaluation.validation import cross_validate, with_each_setting
from mllabs.features.tokens import bag_of_words
from mllabs.parsers.formats import read_table
from mllabs.parsers.messages import read_messages
from mllabs.tables.examples import training_examples


def softmax_grid(contender: str) -> Callable[[], Any]:
    """Both of the lab's grids, batch and stochastic."""
    examples, _ = training_examples(read_table(Path("input/iris.csv")))
    splits = stratified_folds(examples.labels.codes, 5, seed=0)
    grids = [
        with_each_setting(SoftmaxRegression(stochastic=kind, scale=True), HANDOUT_GRID)
        for kind in (False, True)
    ]
    if contender == "mllabs":
        return lambda: [grid_accuracies(grid, examples, splits) for grid in grids]

    def alone(model: SoftmaxRegression) -> list[float]:
        results = (cross_validate(model, {}, examples, [split], 0) for split in splits)
        return [accuracy for _, (accuracy,), _ in results]

    return lambda: [[alone(model) for model in grid] for grid in grids]


def sms_selection(contender: str) -> Callable[[], Any]:
    """Both sides start from the same counts of each normalisation."""
    messages = read_messages(Path("input/SMSSpamCollection.tsv"))
    y, variants = messages.labels, text_selection.text_variants(bag_of_words(messages.texts))
    splits = stratified_folds(y, 5, seed=0)
    if contender == "mllabs":
        return lambda: list(text_selection.fold_f1_scores(variants, y, splits).values())
    from sklearn.metrics import f1_score
    from sklearn.naive_bayes import BernoulliNB, MultinomialNB

    def search() -> list[list[float]]:
        scores = []
        for counts in variants.values():
            folds = [
                (*text_selection.in_training_vocabulary(counts, s), y[s[0]], y[s[1]])
                for s in splits
            ]
            for kind, alpha in product((MultinomialNB, BernoulliNB), text_selection.SMOOTHINGS):
                scores.append(
                    [
                        f1_score(actual, kind(alpha=alpha).fit(X, known).predict(held))
                        for X, held, known, actual in folds
                    ]
                )
        return scores

    return search
