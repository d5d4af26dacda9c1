"""The SMS assignment's model selection. Each fold is counted once for all smoothings."""

from itertools import product
from typing import NamedTuple

from mllabs.estimators.naive_bayes import (
    BayesClassifier,
    BernoulliNaiveBayes,
    MultinomialNaiveBayes,
)
from mllabs.evaluation.metrics import confusion_matrix, precision_recall_f1
from mllabs.evaluation.splits import Split
from mllabs.features.normalizing import NORMALIZATIONS, normalizer
from mllabs.features.tokens import Bag, used_columns
from mllabs.support.arrays import Ints, Matrix, csr
from mllabs.support.progress import progress

SMOOTHINGS = 0.0001, 0.001, 0.01, 0.1, 0.5, 1.0, 1.5, 2.0
MODELS = {"multinomial": MultinomialNaiveBayes, "bernoulli": BernoulliNaiveBayes}

Variants = dict[tuple[str, bool], Matrix]  # counts by normalisation and whether stop words stay


class Setting(NamedTuple):
    normalization: str
    keep_stop_words: bool
    model: str
    alpha: float


def text_variants(bag: Bag) -> Variants:
    """Each word is respelled alone, so doing it for all rows at once leaks nothing."""
    keys = list(product(NORMALIZATIONS, (False, True)))
    return {key: bag.respelled(normalizer(*key)).counts for key in progress(keys, "normalising")}


def in_training_vocabulary(counts: Matrix, split: Split) -> tuple[Matrix, Matrix]:
    """Both parts of the split, over the words of its training rows."""
    training, held = counts[split[0]], counts[split[1]]
    if not (vocabulary := used_columns(training)):  # nothing but stop words: the prior decides
        return csr((len(split[0]), 1)), csr((len(split[1]), 1))
    return training[:, vocabulary], held[:, vocabulary]


def fold_f1_scores(variants: Variants, y: Ints, splits: list[Split]) -> dict[Setting, list[float]]:
    """Every setting's F1 on each fold. y is 1 for the positive class and 0 for the other."""
    scores: dict[Setting, list[float]] = {}
    for (variant, counts), split in product(variants.items(), splits):
        training, held = in_training_vocabulary(counts, split)
        for name, model_type in MODELS.items():
            counted = model_type().fit(training, y[split[0]])
            for alpha in SMOOTHINGS:
                predicted = counted.with_smoothing(alpha).predictAll(held)
                f1 = precision_recall_f1(confusion_matrix(y[split[1]], predicted, 2)).f1[1]
                scores.setdefault(Setting(*variant, name, alpha), []).append(float(f1))
    return scores


def best_setting(scores: dict[Setting, list[float]], model: str | None = None) -> Setting:
    """The highest mean F1, and the first in a tie."""
    return max((s for s in scores if model in (None, s.model)), key=lambda s: sum(scores[s]))


def trained_with(
    setting: Setting, variants: Variants, y: Ints, split: Split
) -> tuple[BayesClassifier, Matrix]:
    """The model of the split's training rows, and its held-out rows."""
    training, held = in_training_vocabulary(variants[setting[:2]], split)
    return MODELS[setting.model](setting.alpha).fit(training, y[split[0]], [0, 1]), held
