"""Usual mistakes in the logistic regression lab."""

from collections.abc import Callable
from typing import NamedTuple

from mllabs.grading.mistakes import mistake


class Recipe(NamedTuple):
    """`grade` runs it once, from the lab's seed. `check` runs it under many shuffles."""

    bias: bool = True
    negative_label: int = 0
    rate: Callable[[float, int], float] = lambda alpha, rows: alpha
    batch: bool = False
    labels_follow_rows: bool = True
    epochs: int | None = None  # by default, until the cost settles
    mean_cost: bool = False
    log_p_for_both: bool = False
    stops_on_a_rise: bool = False
    threshold: float = 0
    sign: int = 1


_OVERWRITTEN = "alpha overwritten by a schedule or a constant"
_BATCH = "one step an epoch (batch descent), not one an example"
_LOG_P = "the cost uses log p for both classes"
MISTAKES = [
    mistake("no bias term", bias=False),
    mistake("labels left at -1 and 1 in the gradient", negative_label=-1),
    mistake(
        "the step divided by the number of rows",
        combines=False,
        rate=lambda alpha, rows: alpha / rows,
    ),
    mistake(_OVERWRITTEN, rate=lambda alpha, rows: 0.01),
    mistake(_OVERWRITTEN, rate=lambda alpha, rows: 0.1),
    mistake(_BATCH, batch=True),
    mistake(_BATCH, batch=True, rate=lambda alpha, rows: alpha / rows),
    mistake("rows shuffled without their labels", combines=False, labels_follow_rows=False),
    mistake("only one epoch", epochs=1),
    *(mistake(f"stopping after {n} epochs", epochs=n) for n in (2, 100, 1000)),
    mistake("mean for summed cost in the stopping rule", mean_cost=True),
    mistake(_LOG_P, combines=False, log_p_for_both=True),
    mistake(_LOG_P, combines=False, log_p_for_both=True, stops_on_a_rise=True),
    mistake(
        "stopping when the cost rises: no absolute value in the stopping rule", stops_on_a_rise=True
    ),
    mistake("w·x compared with 0.5, not with 0", threshold=0.5),
    mistake("the classes swapped, as by a wrong sign in the sigmoid", sign=-1),
]
