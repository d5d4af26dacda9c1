"""The three functions of nb_spam.py. A document is a list of (word id, count)."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from mllabs.grading.checks.base import (
    Case,
    Freedoms,
    FunctionCheck,
    Rng,
    Way,
    classes_of_sizes,
    close,
    numbers,
)
from mllabs.grading.checks.labelling import Labelling, as_labels
from mllabs.grading.mistakes.spam import MISTAKES, Recipe
from mllabs.grading.programs.functions import Functions
from mllabs.grading.programs.literals import literal
from mllabs.reports.console import table
from mllabs.reports.workings import bayes_working, finite_logs, log_term, number, word_terms
from mllabs.support.arrays import Array, Floats, Ints

FILES = ("nb_spam.py",)


def word_counts(rng: Rng, rows: int, words: int) -> Ints:
    """Each row has a word. Rare words leave some in one class alone."""
    X = rng.integers(1, 4, (rows, words)) * (
        rng.random((rows, words)) < np.linspace(0.6, 0.1, words)
    )
    X[np.arange(rows), rng.integers(words, size=rows)] += ~X.any(axis=1)
    return np.asarray(X[:, rng.permutation(words)])


def with_long_documents(rng: Rng, case: Case) -> Case:
    """Typical of each class, and so long that the product of their probabilities is 0."""
    return case | {"test": rng.multinomial(2500, estimate(case)[1], (2, 2)).reshape(4, -1)}


def has_both_classes(case: Case) -> Case | None:
    filled = all(case[part].any(axis=1).all() for part in ("X", "test") if part in case)
    return case if filled and len(set(case["y"])) == 2 else None


def estimate(case: Case, **changes: Any) -> tuple[Floats, Floats]:
    recipe = Recipe(**changes)
    return recipe.estimate(recipe.counts(case["X"] * 1.0, case["y"]), case["alpha"])


def estimate_worked(case: Case, labels: Sequence[Any] = (0, 1), words: Sequence[str] = ()) -> str:
    (N_k, N_kw), alpha = Recipe().counts(case["X"] * 1.0, case["y"]), number(case["alpha"])
    top, bottom = (f"+{alpha}", f"+{N_kw.shape[1]}·{alpha}") if case["alpha"] else ("", "")
    rows = [
        [
            labels[k],
            f"{N_k[k]}/{N_k.sum()}",
            *(f"({n:g}{top})/({own.sum():g}{bottom})" for n in own),
        ]
        for k, own in enumerate(N_kw)
    ]
    names = words[: N_kw.shape[1]] or [f"word {w}" for w in range(N_kw.shape[1])]
    return table(["k", "p(k)", *(f"p({name}|k)" for name in names)], rows, -1)


def _documents(X: Ints) -> list[list[tuple[int, int]]]:
    return [[(word, count) for word, count in enumerate(row) if count] for row in X.tolist()]


def _draw(rng: Rng, sizes: list[int], words: int, alpha: float) -> Case:
    """One word is in no training document."""
    X = np.insert(word_counts(rng, sum(sizes), words - 1), rng.integers(words), 0, axis=1)
    return {"X": X, "y": classes_of_sizes(rng, sizes), "alpha": alpha}


def _parameter_forms(check: FunctionCheck) -> Freedoms:
    trainers = "nb_train", "nb_train_smoothing"
    logs = check.carried("logs", [False, True], *trainers)
    return logs | check.carried("prior", [(2, 1), (2,)], *trainers)


class Train(FunctionCheck):
    name = "nb_train"
    mistakes = MISTAKES
    axes = {"X": 0, "y": 0}, {"X": 1}
    counted = ("X",)
    unit = "document"
    alphas: tuple[float, ...] = (0,)

    def readings(self) -> Freedoms:
        return _parameter_forms(self)

    def cases(self, rng: Rng) -> Iterator[Case]:
        for sizes, words in ([2, 1], 3), ([3, 2], 4), ([5, 3], 6), ([4, 1], 5), ([25, 12], 20):
            yield from (_draw(rng, sizes, words, alpha) for alpha in self.alphas)

    def tidied(self, case: Case) -> Case | None:
        return has_both_classes(case) if case["X"].shape[1] > 1 else None

    def ask(self, case: Case, way: Way) -> Any:
        values = {"X": _documents(case["X"]), "Y": case["y"].tolist()}
        values |= {"vocab_size": case["X"].shape[1], "num_classes": 2}
        values |= {"alpha": case["alpha"]} if case["alpha"] else {}
        return self.program.call(self.name, **values)

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        if not isinstance(given, tuple | list) or len(given) != 2:
            return False
        if numbers(given[0]).shape != way["prior"]:
            return False
        found = [np.exp(numbers(part)) if way["logs"] else numbers(part) for part in given]
        # By ratios, since a small alpha gives probabilities far below any absolute tolerance.
        return all(
            close(finite_logs(part), finite_logs(right), 1e-5)
            for part, right in zip(found, estimate(case, **changes), strict=True)
        ) and not any((part < 0).any() or np.isnan(part).any() for part in found)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        prior, theta = map(finite_logs, estimate(case)) if way["logs"] else estimate(case)
        return f"{literal((prior.reshape(way['prior']), theta), 6)}\n{estimate_worked(case)}"

    def stand_in(self, X: Any, Y: Any, vocab_size: int, num_classes: int, alpha: float = 0) -> Any:
        counts = np.zeros((len(X), vocab_size))
        for row, document in zip(counts, X, strict=True):
            row[[word for word, _ in document]] = [count for _, count in document]
        prior, theta = estimate({"X": counts, "y": np.array(Y), "alpha": alpha})
        return prior[:, None], theta


class TrainSmoothing(Train):
    name = "nb_train_smoothing"
    alphas = 0.5, 3, 1e-8


class Predict(FunctionCheck, Labelling[Functions]):
    name = "nb_predict"
    mistakes = MISTAKES
    axes = {"X": 0, "y": 0}, {"X": 1, "test": 1}, {"test": 0}
    counted = ("test",)  # the training rows only make the parameters
    unit = "document"

    def calls(self) -> Freedoms:
        return _parameter_forms(self)

    def cases(self, rng: Rng) -> Iterator[Case]:
        for alpha in 0, 0, 0.5, 1e-8:
            for sizes, words in (
                ([2, 1], 3),
                ([2, 2], 4),
                ([6, 2], 6),
                ([5, 5], 9),
                ([2, 2], 14),
                ([1, 2], 12),
            ):
                case = _draw(rng, sizes, words, alpha)
                yield case | {
                    "test": np.vstack([np.eye(words, dtype=int), word_counts(rng, 40, words)])
                }
        yield with_long_documents(rng, _draw(rng, [9, 7], 5, 0.5))

    def tidied(self, case: Case) -> Case | None:
        return has_both_classes(case) if case["X"].shape[1] > 1 else None

    def ask(self, case: Case, way: Way) -> list[str]:
        prior, theta = map(finite_logs, estimate(case)) if way["logs"] else estimate(case)
        parameters = {"class_prob": prior.reshape(way["prior"]), "class_word_prob": theta}
        return as_labels(self.program.call(self.name, X=_documents(case["test"]), **parameters))

    def allowed(self, case: Case, way: Way, **changes: Any) -> Array:
        recipe, (prior, theta), X = Recipe(**changes), estimate(case), case["test"] * 1.0
        label, free = recipe.outcomes(X, prior, theta, exact_hits=0)  # equal terms may cancel
        # A word's -1e50 may also be added once, and not once for each time that it occurs.
        once = np.where((theta == 0).any(axis=0), X > 0, X)
        other, other_free = recipe.outcomes(once, prior, theta, exact_hits=0)
        either = free | other_free | (other != label)
        return np.column_stack([either | (label == 0), either | (label == 1)])

    def explained(self, case: Case, way: Way, row: int) -> str:
        (prior, theta), x = estimate(case), case["test"][row]
        terms = word_terms(x, theta, [f"word {w}" for w in range(len(x))])
        working = bayes_working(
            ["0, ham", "1, spam"], [log_term("p(y)", list(map(number, prior)), prior), *terms]
        )
        rules = "Log 0 is -1e50. A word that neither class has is ignored, and a tie goes to spam."
        return f"{working}\n{rules}"


CHECKS = [Train, TrainSmoothing, Predict]
