"""One row worked through, term by term. The checker's counterexamples and `--row` share these."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from mllabs.kernels.distances import all_distances
from mllabs.models.logistic import for_each_class
from mllabs.models.mixture import Mixture, e_step
from mllabs.models.multinomial import LOG_ZERO
from mllabs.models.softmax import softmax
from mllabs.reports.console import table
from mllabs.support.arrays import Array, Floats

MOST_TERMS, MOST_CLASSES, MOST_SQUARES = 25, 4, 6


class Term(NamedTuple):
    """One factor of a Naive Bayes product, for each class."""

    name: str
    sums: Sequence[str]  # how its logarithm is worked out
    logs: Floats


def number(value: Any) -> str:
    """A number or a point, for a worked answer."""
    if np.ndim(value):
        return f"({', '.join(map(number, value))})"
    return f"{value + 0.0:.4g}"


def exact(value: float) -> str:
    return f"{value + 0.0:.6f}" if abs(value) < 1e12 else f"{value:.6g}"


def finite_logs(values: Floats) -> Floats:
    return np.where(values > 0, np.log(values.clip(min=1e-300)), LOG_ZERO)


def log_term(name: str, fractions: Sequence[str], values: Floats, times: float = 1) -> Term:
    """`values` are what the fractions come to."""
    sums = [f"{times:g} · " * bool(times != 1) + f"log {f}" for f in fractions]
    return Term(name, sums, times * finite_logs(values))


def laplace_term(name: str, counts: Array, totals: Array, size: int) -> Term:
    """(count + 1) / (total + size), for each class."""
    fractions = [f"({n:g}+1)/({total:g}+{size})" for n, total in np.broadcast(counts, totals)]
    return log_term(name, fractions, (counts + 1) / (totals + size))


def prior_term(N_k: Array) -> Term:
    return log_term("p(y)", [f"{n:g}/{N_k.sum():g}" for n in N_k], N_k / N_k.sum())


def word_terms(x: Array, theta: Floats, words: Sequence[str]) -> list[Term]:
    """Of the multinomial model. A word that no class has is ignored."""
    return [
        log_term(f"p({words[w]}|y)", list(map(number, theta[:, w])), theta[:, w], x[w])
        for w in np.flatnonzero(x * theta.any(axis=0)).tolist()
    ]


def presence_terms(
    x: Array, N_k: Array, N_kj: Array, words: Sequence[str], alpha: float = 1
) -> list[Term]:
    """Of the Bernoulli model: the words that are there, and then the others."""
    counts = np.where(x != 0, N_kj, N_k[:, None] - N_kj)
    values, absent = (alpha + counts) / (2 * alpha + N_k[:, None]), np.flatnonzero(x == 0)

    def term(j: int) -> Term:
        mus = (
            f"({alpha:g}+{n:g})/({2 * alpha:g}+{N:g})" for n, N in zip(N_kj[:, j], N_k, strict=True)
        )
        fractions = [mu if x[j] else f"(1 - {mu})" for mu in mus]
        return log_term(f"p({'' if x[j] else 'no '}{words[j]}|y)", fractions, values[:, j])

    if len(x) <= MOST_TERMS:
        return list(map(term, range(len(x))))
    rest = Term(f"{len(absent)} absent words", [], np.log(values[:, absent]).sum(axis=1))
    return [rest, *map(term, np.flatnonzero(x).tolist())]


def bayes_working(classes: Sequence[object], terms: list[Term]) -> str:
    """A column for each of the likeliest classes, whose logarithms add up to its score."""
    scores = np.sum([term.logs for term in terms], axis=0)
    shown = np.sort(np.argsort(-scores, kind="stable")[:MOST_CLASSES])
    if len(rest := terms[MOST_TERMS:]) > 1:
        others = Term(f"{len(rest)} more terms", [], np.sum([term.logs for term in rest], axis=0))
        terms = [*terms[:MOST_TERMS], others]
    rows = [
        [name, *((f"{sums[k]} = " if sums else "") + _short(logs[k]) for k in shown)]
        for name, sums, logs in terms
    ]
    rows.append(["sum: the log score", *(exact(scores[k]) for k in shown)])
    which = f"\nThese are the likeliest {len(shown)} of the {len(classes)} classes."
    return table(["term", *(f"y = {classes[k]}" for k in shown)], rows) + which * (
        len(shown) < len(classes)
    )


def _short(log: float) -> str:
    return f"{log + 0.0:.4f}" if abs(log) < 1e12 else f"{log:.4g}"


def distance_working(x: Array, X: Array, indices: Sequence[int], labels: Sequence[object]) -> str:
    """From x to the training rows X, of these indices. Zeros among many terms are left out."""
    rows = []
    for x_i, i, label in zip(X, indices, labels, strict=True):
        differences = abs(x_i - 1.0 * x)
        terms = differences[differences > 0] if len(x) > MOST_SQUARES else differences
        squares = " + ".join(f"{d:g}²" for d in terms[:MOST_SQUARES]) + " + ..." * (
            len(terms) > MOST_SQUARES
        )
        rows.append([i, label, f"{squares or 0} = {differences @ differences:.12g}"])
    return table(["i", "y_i", "‖x - x_i‖²"], rows, -1)


def linear_working(
    x: Floats, theta: Floats, features: Sequence[str], classes: Sequence[str]
) -> str:
    """The products b_j · x_j, their sum z, and the probabilities."""
    x, names = np.append(x, 1), [*features, "bias"]
    products, own = (theta * x).T, classes[-len(theta) :]
    p = softmax(for_each_class(theta, len(classes)) @ x)[-len(theta) :]
    shown = np.sort(np.argsort(-p, kind="stable")[:MOST_CLASSES])
    listed = np.flatnonzero(x)[:-1][:MOST_TERMS]
    rows = [
        [
            names[j],
            number(x[j]),
            *(f"{number(theta[k, j])} · x = {exact(products[j, k])}" for k in shown),
        ]
        for j in [*listed, -1]
    ]
    if more := np.count_nonzero(x) - len(rows):
        rest = np.delete(products[:-1], listed, axis=0).sum(axis=0)
        rows.insert(-1, [f"{more} more terms", "", *map(exact, rest[shown])])
    rule = "p = 1 / (1 + exp(-z))" if len(theta) == 1 else "p = exp(z) / Σ exp(z)"
    rows += [
        ["sum: z", "", *map(exact, products.sum(axis=0)[shown])],
        [rule, "", *map(exact, p[shown])],
    ]
    return table(["feature", "x", *(f"class {own[k]}" for k in shown)], rows)


def nearest_working(X: Floats, centers: Floats, nearest: Array, first: int = 1) -> str:
    """`nearest` marks each point's nearest centres, which are numbered from `first`."""
    header = ["x", *(f"‖x - μ_{first + k}‖²" for k in range(len(centers))), "nearest"]
    rows = [
        [number(x), *map(number, row), " or ".join(map(str, first + np.flatnonzero(own)))]
        for x, row, own in zip(X, all_distances(X, centers), nearest, strict=True)
    ]
    return table(header, rows, -1)


def em_working(X: Floats, path: Sequence[Mixture]) -> str:
    """The first E step, and the mixture at first, after two iterations and at last."""
    gamma = e_step(X, path[0])[0]
    rows = [
        [step, k + 1, *(number(part[k].ravel().squeeze()) for part in path[step][:3])]
        for step in (0, 1, 2, len(path) - 1)
        for k in range(gamma.shape[1])
    ]
    lines = [
        "E: γ_nk = π_k N(x_n | μ_k, Σ_k) / Σ_j π_j N(x_n | μ_j, Σ_j)",
        f"   At first γ_1k = {number(gamma[0])}, and N_k = Σ_n γ_nk = {number(gamma.sum(0))}.",
        "M: π_k = N_k / n, and μ_k = Σ_n γ_nk x_n / N_k.",
        "   Then Σ_k = Σ_n γ_nk (x_n - μ_k)(x_n - μ_k)ᵀ / N_k.",
    ]
    return "\n".join([*lines, table(["iterations", "k", "π_k", "μ_k", "Σ_k"], rows, -1)])
