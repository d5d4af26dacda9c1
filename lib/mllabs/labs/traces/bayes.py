"""The traces of the Naive Bayes labs."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from mllabs.estimators.naive_bayes import BayesClassifier, BernoulliNaiveBayes, NaiveBayes
from mllabs.labs.traces.shown import MORE, MOST_COLUMNS, cut_table, score_table
from mllabs.models import gaussian, multinomial
from mllabs.reports import workings
from mllabs.reports.console import paragraphs, table
from mllabs.reports.workings import Term, exact, number
from mllabs.support.arrays import dense
from mllabs.tables.examples import Features

MOST_ESTIMATES = 21


@dataclass
class BayesTrace:
    model: BayesClassifier
    test: Features
    classes: Sequence[str]  # as `model.classes_` counts them

    @property
    def rows(self) -> int:
        return int(self.test.shape[0])

    @property
    def names(self) -> list[str]:
        return [self.classes[code] for code in self.model.classes_]

    def prior(self) -> Term:
        return workings.prior_term(self.model.learned.class_counts)

    def estimates(self) -> list[str]:
        raise NotImplementedError

    def parameters(self) -> dict[str, Any]:
        raise NotImplementedError

    def terms(self, row: int) -> list[Term]:
        raise NotImplementedError

    def steps(self) -> str:
        prior, counts = self.prior(), self.model.learned.class_counts.tolist()
        fractions = (text.removeprefix("log ") for text in prior.sums)
        rows = list(zip(self.names, counts, fractions, map(exact, prior.logs), strict=True))
        priors = cut_table(["class", "count", "p(y)", "log prior"], rows, MOST_COLUMNS)
        scores = score_table(self.model.scores(self.test), self.names, self._predicted())
        return paragraphs(priors, *self.estimates(), scores, MORE)

    def numbers(self) -> dict[str, Any]:
        record = {"classes": self.names, "class_counts": self.model.learned.class_counts}
        record |= {"log_prior": _finite(self.model.log_prior())} | self.parameters()
        return record | {
            "log_scores": _finite(self.model.scores(self.test)),
            "predicted": self._predicted(),
        }

    def worked(self, row: int) -> str:
        working = workings.bayes_working(self.names, [self.prior(), *self.terms(row)])
        return f"Test row {row + 1}:\n{working}\nThe prediction is {self._predicted()[row]}."

    def _predicted(self) -> list[str]:
        return [self.classes[code] for code in self.model.predictAll(self.test).tolist()]


def _finite(logs: Any) -> Any:
    """JSON has no -∞."""
    return np.nan_to_num(logs, neginf=multinomial.LOG_ZERO)


class TableTrace(BayesTrace):
    model: NaiveBayes

    def prior(self) -> Term:
        N_k = self.model.learned.class_counts
        return workings.laplace_term("p(y)", N_k, N_k.sum(), len(N_k))

    def _conditionals(self) -> Iterator[dict[str, Any]]:
        coded = self.model.encoder_.fields("categorical")
        estimates = self.model.category_counts(), self.model.category_log_probabilities()
        for field, counts, logs in zip(coded, *estimates, strict=True):
            for (v, k), count in np.ndenumerate(counts.T):
                named = {"feature": field.name, "value": field.values[v], "class": self.names[k]}
                fraction = f"({count}+1)/({counts[k].sum()}+{len(field.values)})"
                yield named | {"count": count, "p(value|class)": fraction, "log": logs[k, v]}

    def _gaussians(self) -> Iterator[dict[str, Any]]:
        fit, fields = self.model.learned, self.model.encoder_.fields("numeric")
        for (j, k), count in np.ndenumerate(fit.counts.T):
            named = {"feature": fields[j].name, "class": self.names[k], "count": int(count)}
            yield named | {"mean": fit.means[k, j], "variance": fit.variances[k, j]}

    def parameters(self) -> dict[str, Any]:
        return {"conditionals": list(self._conditionals()), "gaussians": list(self._gaussians())}

    def estimates(self) -> list[str]:
        tables = []
        for entries, text_columns in zip(self.parameters().values(), (3, 2), strict=True):
            rows = [[exact(c) if isinstance(c, float) else c for c in e.values()] for e in entries]
            tables += (
                [cut_table(list(entries[0]), rows, MOST_ESTIMATES, text_columns)] if rows else []
            )
        return tables

    def terms(self, row: int) -> list[Term]:
        model, fit, terms = self.model, self.model.learned, []
        parts = model.encoder_.parts(self.test).rows(slice(row, row + 1))
        coded = model.encoder_.fields("categorical"), model.category_counts(), dense(parts.codes)[0]
        for field, N, v in zip(*coded, strict=True):
            if v >= 0:  # a missing or unseen value adds nothing
                name = f"p({field.name}={field.values[v]}|y)"
                terms.append(workings.laplace_term(name, N[:, v], N.sum(axis=1), N.shape[1]))
        (a, b), x = gaussian.log_density_terms(fit.variances), dense(parts.numbers)[0]
        for j, field in enumerate(model.encoder_.fields("numeric")):
            if x[j] == x[j] and a[:, j].any():
                normals = [
                    f"log N{number(pair)}"
                    for pair in zip(fit.means[:, j], fit.variances[:, j], strict=True)
                ]
                logs = a[:, j] * (x[j] - fit.means[:, j]) ** 2 + b[:, j]
                terms.append(Term(f"p({field.name}={x[j]:g}|y)", normals, logs))
        if parts.words is not None:
            words = [word for field in model.encoder_.fields("text") for word in field.values]
            terms += workings.word_terms(dense(parts.words)[0], model.word_probabilities(), words)
        if (fit.means.size or fit.word_counts.size) and not fit.class_counts.all():
            terms.append(Term("no training rows", [], np.where(fit.class_counts > 0, 0, -np.inf)))
        return terms


@dataclass
class WordTrace(BayesTrace):
    """Of the multinomial model or the Bernoulli one."""

    read_words: Callable[[], list[str]]

    @cached_property
    def words(self) -> list[str]:
        return self.read_words()

    @property
    def is_bernoulli(self) -> bool:
        return isinstance(self.model, BernoulliNaiveBayes)

    def _probabilities(self) -> Any:
        model = self.model
        return (
            model.coins()[0]
            if isinstance(model, BernoulliNaiveBayes)
            else model.word_probabilities()
        )

    def parameters(self) -> dict[str, Any]:
        record = {"alpha": self.model.smoothing, "words": self.words}
        return record | {
            "word_counts": self.model.learned.word_counts,
            "word_probabilities": self._probabilities(),
        }

    def estimates(self) -> list[str]:
        (N_k, N_kw), alpha, p = (
            self.model.learned,
            f"{self.model.smoothing:g}",
            self._probabilities(),
        )
        totals, size = (N_k, 2) if self.is_bernoulli else (N_kw.sum(axis=1), N_kw.shape[1])
        top, bottom = (f"+{alpha}", f"+{size}·{alpha}") if self.model.smoothing else ("", "")
        used = np.flatnonzero(N_kw.any(axis=0))
        rows = [
            [
                self.words[w],
                self.names[k],
                f"({N_kw[k, w]:.0f}{top})/({totals[k]:.0f}{bottom})",
                f"{p[k, w]:.6g}",
            ]
            for w in used[:6]
            for k in range(min(len(N_k), 3))
        ]
        counted = (
            "documents of the class that have the word"
            if self.is_bernoulli
            else "times that the class uses the word"
        )
        below = "its documents" if self.is_bernoulli else "all its words"
        said = f"These are the first of {N_kw.shape[1]} words. Each fraction has\n"
        said += f"the {counted}, over {below}:"
        header = ["word", "class", "p(word|class)", "which is"]
        return [f"{said}\n{table(header, rows, 2)}"]

    def terms(self, row: int) -> list[Term]:
        x = dense(self.model.encoded(self.test[row : row + 1])[0])[0]
        if self.is_bernoulli:
            N_k, N_kj = self.model.learned
            return workings.presence_terms(x, N_k, N_kj, self.words, self.model.smoothing)
        return workings.word_terms(x, self._probabilities(), self.words)
