"""The assignment's steps before the models: reading, counting words, and pictures as PNG bytes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.evaluation.summary import telling_words
from mllabs.features.normalizing import NORMALIZATIONS, normalizer
from mllabs.features.tokens import bag_of_words, used_columns
from mllabs.parsers import messages
from mllabs.parsers.text import PathLike
from mllabs.reports import data_plots
from mllabs.support.arrays import Array, Matrix
from mllabs.support.errors import UsageError


def read_messages(path: PathLike) -> tuple[list[str], Array]:
    """The texts and their labels."""
    texts, labels, classes = messages.read_messages(Path(path))
    return texts, np.array(classes)[labels]


def count_words(
    training: Sequence[str],
    test: Sequence[str],
    normalization: str = "none",
    keep_stop_words: bool = False,
) -> tuple[Matrix, Matrix, list[str]]:
    """Sparse counts of both sets of texts over the words of the training ones, and those words."""
    if normalization not in NORMALIZATIONS:
        raise UsageError(f"the normalization must be one of {', '.join(NORMALIZATIONS)}")
    bag = bag_of_words([*training, *test]).respelled(normalizer(normalization, keep_stop_words))
    counts = bag.counts[:, used := used_columns(bag.counts[: len(training)])]
    return counts[: len(training)], counts[len(training) :], [bag.words[j] for j in used]


def word_cloud(texts: Sequence[str], labels: Any, label: Any) -> bytes:
    counts = telling_words(texts, np.ravel(labels) == label)
    return data_plots.word_cloud_plot(counts, f"Words that mark the class {label}")


def pair_plot(X: Any, Y: Any, names: Sequence[str]) -> bytes:
    classes, codes = np.unique(np.ravel(Y), return_inverse=True)
    return data_plots.pair_plot(
        np.asarray(X, float), list(names), codes, list(map(str, classes)), "Pairs of features"
    )
