"""The catalogue of usual mistakes, which `grade` and `check` share. There is one module a lab.

Each has a `Recipe`, whose fields are the choices that a solution makes and whose defaults are the
handout's. A mistake in `MISTAKES` changes some fields, so two mistakes combine. Several may share a
name, where students make one mistake in several ways.
"""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

import numpy as np

from mllabs.models.multinomial import LOG_ZERO
from mllabs.support.arrays import Array, Floats


class Mistake(NamedTuple):
    name: str
    changes: dict[str, Any]
    combines: bool = True  # not if it leaves so much open that any partner would fit


def mistake(name: str, combines: bool = True, **changes: Any) -> Mistake:
    return Mistake(name, changes, combines)


# Any classification lab allows these. They change what is written, and not the recipe.
TRAINING_ROWS = mistake("predicting the training rows", written="training rows")
POSITIONS = mistake("class positions from 0 written, not the labels", written="positions")
TRUE_LABELS = mistake("writing the true test labels, not predictions", written="true labels")


def best_classes(scores: Floats) -> Array:
    """(n, K): the classes that a program may predict, since rounding can order a tie either way."""
    scores = np.nan_to_num(scores, nan=-1e300, neginf=-1e300)
    highest = scores.max(axis=1, keepdims=True)
    tied = scores >= highest - 1e-9 * (abs(highest) + 1)
    # Where every class is impossible, a program takes the first or the last, and not any at all.
    rank = tied.cumsum(axis=1)
    return np.asarray(tied & ((highest > LOG_ZERO / 2) | (rank == 1) | (rank == rank[:, -1:])))


@contextmanager
def quietly() -> Iterator[None]:
    """A wrong recipe may well divide by zero, or fail outright. It then explains nothing."""
    with warnings.catch_warnings(), np.errstate(all="ignore"), suppress(ValueError):
        warnings.simplefilter("ignore")
        yield
