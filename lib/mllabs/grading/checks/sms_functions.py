"""The four functions of naive_bayes.py. The handout gives no signatures, so any usual form of
message, table and result is accepted, as long as the functions agree with each other."""

import re
from collections.abc import Iterator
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
)
from mllabs.grading.checks.sms_confusion import Confusion
from mllabs.grading.checks.sms_forms import (
    FORMS,
    HAM,
    JOINS,
    LABELS,
    MESSAGES,
    SPAM,
    WORDS,
    by_class,
    examples_of,
    messages_of,
    read_tables,
    table_of,
)
from mllabs.grading.checks.spam import (
    estimate,
    estimate_worked,
    has_both_classes,
    with_long_documents,
    word_counts,
)
from mllabs.grading.mistakes import best_classes
from mllabs.grading.mistakes.spam import MISTAKES, Recipe, presence
from mllabs.grading.programs.literals import Code, literal
from mllabs.reports.console import table
from mllabs.reports.workings import number
from mllabs.support.arrays import Floats

FILES = ("naive_bayes.py",)
PRIORS, LIKELIHOOD = "calculate_prior_probabilities", "calculate_likelihood"
SMOOTHINGS: dict[str, dict[str, Any]] = {
    "over the vocabulary": {},
    "with one more word for the unknown": {"words": lambda c: c.word_counts.shape[1] + 1},
    "over sets of words": {"counted": presence},
    "over sets, with one more word": {
        "counted": presence,
        "words": lambda c: c.word_counts.shape[1] + 1,
    },
    "over messages": {
        "counted": presence,
        "total": lambda c: c.class_counts[:, None],
        "words": lambda c: 2,
    },
}
ROLES = {  # by which a parameter's name says what it takes
    "priors": r"prior",
    "likelihood": r"likel|cond|table|theta|word_prob",
    "alpha": r"alpha|smooth|laplace|pseudo|^k$|^a$",
    "vocabulary": r"vocab",
    "labels": r"label|^y|class|target|tag",
}


def _draw(rng: Rng, sizes: list[int], words: int, alpha: float) -> Case:
    X, y = word_counts(rng, sum(sizes), words), classes_of_sizes(rng, sizes)
    return {"X": X, "y": y, "alpha": alpha}


def _prior_arguments(check: FunctionCheck, case: Case, way: Way) -> dict[str, Any]:
    definition = check.program.loaded[PRIORS]
    values = examples_of(case, way, definition.text)
    if definition.required < 2:
        values.pop("messages", None)
    return check.in_order(values, PRIORS, **ROLES)


class Priors(FunctionCheck):
    name = PRIORS
    axes = ({"y": 0},)
    counted = ("y",)
    unit = "label"

    def calls(self) -> Freedoms:
        return {"joined": JOINS, "labels": LABELS, "container": [list, np.array]}

    def readings(self) -> Freedoms:
        return {"logs": [False, True], "order": [1, -1]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        return ({"y": classes_of_sizes(rng, s)} for s in [[2, 1], [4, 1], [5, 3], [30, 9]] * 3)

    def tidied(self, case: Case) -> Case | None:
        return has_both_classes(case)

    def ask(self, case: Case, way: Way) -> Any:
        return self.program.call(self.name, **_prior_arguments(self, case, way))

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        """A pair may have spam first, as the handout's confusion matrix does."""
        right = np.bincount(case["y"]) / len(case["y"])
        if isinstance(given, dict):
            given = by_class(given, way)
        elif isinstance(given, tuple):
            right = right[:: way["order"]]
        return close(given, np.log(right) if way["logs"] else right)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        counts = dict(zip(way["labels"], np.bincount(case["y"]), strict=True))
        shares = {label: count / len(case["y"]) for label, count in counts.items()}
        lines = [f"p({label}) = {count}/{len(case['y'])}" for label, count in counts.items()]
        return "\n".join([literal(shares, 6), *lines])


class Training(FunctionCheck):
    mistakes = MISTAKES

    def tidied(self, case: Case) -> Case | None:
        """Every word is seen, since what becomes of the others is free."""
        return has_both_classes(case) if case["X"].shape[1] > 1 and case["X"].any(0).all() else None

    def takes_alpha(self) -> bool:
        """A function with no parameter for it adds 1."""
        parameters = getattr(self.program.loaded.get(LIKELIHOOD), "parameters", [])
        named = any(re.search(ROLES["alpha"], name) for name in parameters)
        return named or sum("vocab" not in name for name in parameters) > 2

    def alphas(self) -> tuple[float, ...]:
        return (1.0, 0.5, 3.0) if self.takes_alpha() else (1.0, 1.0)

    def estimated(self, case: Case, way: Way, **changes: Any) -> tuple[Floats, Floats]:
        return estimate(case, **SMOOTHINGS[way["smoothing"]] | changes)

    def training(self, case: Case, way: Way) -> dict[str, Any]:
        """The arguments of calculate_likelihood."""
        definition = self.program.loaded[LIKELIHOOD]
        values = examples_of(case, way, definition.text)
        if any("vocab" in name for name in definition.parameters):
            values["vocabulary"] = WORDS[: case["X"].shape[1]]
        values |= {"alpha": case["alpha"]} if self.takes_alpha() else {}
        return self.in_order(values, LIKELIHOOD, **ROLES)


class Likelihood(Training):
    name = LIKELIHOOD
    axes = {"X": 0, "y": 0}, {"X": 1}
    counted = ("X",)
    unit = "message"

    def calls(self) -> Freedoms:
        return {
            "joined": JOINS,
            "messages": MESSAGES,
            "labels": LABELS,
            "container": [list, np.array],
        }

    def readings(self) -> Freedoms:
        return {"smoothing": list(SMOOTHINGS), "logs": [False, True]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        for sizes, words in ([2, 1], 3), ([3, 2], 4), ([5, 2], 6), ([20, 8], 8):
            for alpha in self.alphas():
                yield self.drawn(_draw, rng, sizes, words, alpha)

    def ask(self, case: Case, way: Way) -> Any:
        return self.program.call(self.name, **self.training(case, way))

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        theta, words = self.estimated(case, way, **changes)[1], WORDS[: case["X"].shape[1]]
        unseen = np.array([case["X"][case["y"] == k].sum(axis=0) == 0 for k in (0, 1)])
        right = np.log(theta) if way["logs"] else theta
        for found, has_default in read_tables(given, way, words):
            if found.shape == right.shape:
                found = np.where(np.isnan(found) & unseen & has_default, right, found)
                if close(found, right):
                    return True
        return False

    def worked(self, case: Case, way: Way, given: Any) -> str:
        right = table_of(estimate(case)[1], way | {"table": "by class"})
        return f"{literal(right, 6)}\n{estimate_worked(case, way['labels'], WORDS)}"


class Predict(Training):
    """It gets the student's own tables where those are right, and plain dictionaries otherwise."""

    name = "predict"
    axes = {"test": 0}, {"X": 0, "y": 0}, {"X": 1, "test": 1}
    counted = "X", "test"
    unit = "message"

    def calls(self) -> Freedoms:
        own = self.settled.get(LIKELIHOOD)
        freedoms: Freedoms = {"message": MESSAGES, "batch": [False, True]}
        freedoms |= self.carried("labels", LABELS, LIKELIHOOD, PRIORS)
        freedoms |= self.carried("smoothing", list(SMOOTHINGS)[:1], LIKELIHOOD)
        return freedoms | ({} if own else FORMS)

    def readings(self) -> Freedoms:
        return {"reads sets": [False, True]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        for sizes, words in ([2, 1], 3), ([4, 1], 4), ([3, 2], 5), ([5, 1], 3), ([14, 5], 8):
            for alpha in self.alphas():
                case = self.drawn(_draw, rng, sizes, words, alpha)
                yield case | {"test": word_counts(rng, 4 if len(case["X"]) < 4 else 40, words)}
        yield case | {"test": word_counts(rng, 6, words), "unseen": ["zebra"]}
        yield with_long_documents(rng, case)

    def ask(self, case: Case, way: Way) -> Any:
        prior, theta = self.estimated(case, way)
        words, values = WORDS[: theta.shape[1]], dict[str, Any]()
        if LIKELIHOOD in self.settled:
            values |= (training := self.training(case, self.settled[LIKELIHOOD]))
            values["likelihood"] = Code(f"{LIKELIHOOD}({', '.join(training)})")
        else:
            values["likelihood"] = table_of(np.log(theta) if way["logs"] else theta, way)
        if PRIORS in self.settled:
            labels = _prior_arguments(self, case, self.settled[PRIORS]).values()
            values["priors"] = Code(f"{PRIORS}({', '.join(map(literal, labels))})")
        else:
            prior = np.log(prior) if way.get("logs") else prior
            values["priors"] = dict(zip(way["labels"], prior.tolist(), strict=True))
        arguments = {"test" if way["batch"] else "message": 0, "priors": 0, "likelihood": 0}
        lines = []
        if (extra := self.definition.required - 3) > 0:  # such as the vocabulary
            own = self.program.run("likelihood", **values)
            names = ["vocabulary" if extra == 1 else f"part{n}" for n in range(extra)]
            arguments |= dict.fromkeys(names, 0)
            if isinstance(own, tuple):
                lines.append(f"likelihood, {', '.join(names)} = likelihood")
            else:
                values |= dict.fromkeys(names, words)
        call = f"predict({', '.join(self.in_order(arguments, **ROLES))})"
        lines.append(call if way["batch"] else f"[{call} for message in test]")
        return self.program.run(
            "\n".join(lines),
            **values,
            test=messages_of(case["test"], way["message"], *case.get("unseen", [])),
        )

    def _totals(self, case: Case, way: Way) -> Floats:
        """The denominator of each class."""
        recipe = Recipe(**SMOOTHINGS[way["smoothing"]])
        counts = recipe.counts(case["X"] * 1.0, case["y"])
        return np.ravel(recipe.total(counts) + case["alpha"] * recipe.words(counts))

    def _scores(self, case: Case, way: Way, **changes: Any) -> Floats:
        recipe = (
            Recipe(**changes)._replace(read=presence) if way["reads sets"] else Recipe(**changes)
        )
        return recipe.scores(case["test"] * 1.0, *self.estimated(case, way))

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        labels, scores = np.ravel(np.array(given, object)), self._scores(case, way, **changes)
        best = best_classes(scores)
        if "unseen" in case:  # it may be ignored, or smoothed as a word that no message has
            best |= best_classes(scores - np.log(self._totals(case, way)))
        named = np.array([[str(a) in names for names in (HAM, SPAM)] for a in labels])
        return len(labels) == len(best) and bool((named & best).any(axis=1).all())

    def worked(self, case: Case, way: Way, given: Any) -> str:
        (prior, theta), scores, rows = self.estimated(case, way), self._scores(case, way), []
        X = presence(case["test"]) if way["reads sets"] else case["test"]
        for n, x in enumerate(X):
            for k, label in enumerate(way["labels"]):
                terms = "".join(
                    f" + {x[w]:g} · log {number(theta[k, w])}" for w in np.flatnonzero(x)
                )
                rows.append(
                    [n + 1, label, f"log {number(prior[k])}{terms} = {number(scores[n, k])}"]
                )
        right = [way["labels"][k] for k in scores.argmax(axis=1)]
        return f"{literal(right)}\n{table(['message', 'class', 'score'], rows, -1)}"


CHECKS = [Priors, Likelihood, Predict, Confusion]
