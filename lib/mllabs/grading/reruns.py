"""Each lab run again on its own data, once for each mistake in its catalogue."""

import random
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import compress, product
from typing import Any

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.estimators.linear import LogisticRegression
from mllabs.estimators.naive_bayes import BernoulliNaiveBayes, NaiveBayes
from mllabs.grading.candidates import (
    RIGHT,
    Candidate,
    JsonCandidate,
    LabelCandidate,
    NumbersCandidate,
)
from mllabs.grading.label_files import LabelFile
from mllabs.grading.logistic_rerun import descended
from mllabs.grading.mistakes import POSITIONS, TRAINING_ROWS, TRUE_LABELS, best_classes
from mllabs.grading.mistakes import gmm as gmm_mistakes
from mllabs.grading.mistakes import kmeans as kmeans_mistakes
from mllabs.grading.mistakes import knn as knn_mistakes
from mllabs.grading.mistakes import lr as lr_mistakes
from mllabs.grading.mistakes import nb as nb_mistakes
from mllabs.grading.mistakes import news as news_mistakes
from mllabs.grading.mistakes import spam as spam_mistakes
from mllabs.kernels.parallel import in_parallel, row_blocks
from mllabs.kernels.sums import one_hot
from mllabs.labs import gmm, kmeans, knn, lr, nb, news, spam
from mllabs.labs.lab import Options
from mllabs.labs.task import Task
from mllabs.support.arrays import Array, Floats, dense


def _recipes(catalogue: Any) -> Iterator[tuple[str, Any]]:
    yield RIGHT, catalogue.Recipe()
    yield from ((name, catalogue.Recipe(**changes)) for name, changes, _ in catalogue.MISTAKES)


def _by_rows(
    name: str,
    length: int,
    labels: Sequence[object],
    allowed: Callable[[slice], Array],
    costly: bool = True,
) -> Candidate:
    """`allowed` marks, for a range of rows, which of the labels each may have."""
    spelled = LabelFile(unicodedata.normalize("NFC", "\n".join(map(str, labels)))).labels

    def predict(rows: slice) -> list[list[str]]:
        return [list(compress(spelled, row)) for row in allowed(rows).tolist()]

    return LabelCandidate(name, length, predict, costly)


def _by_scores(task: Task, name: str, scores: Callable[[], Floats]) -> Candidate:
    length = len(task.test.labels.codes)
    return _by_rows(name, length, task.classes, lambda rows: best_classes(scores()), costly=False)


def _wrong_rows(task: Task, trained: Callable[[], Classifier]) -> Iterator[Candidate]:
    actual, positions = task.test.labels.codes, range(len(task.classes))

    def predicted(X: Any, rows: slice) -> Array:
        return best_classes(trained().scores(X[rows]))

    rows = len(task.training.labels.codes)
    yield _by_rows(TRAINING_ROWS.name, rows, task.classes, partial(predicted, task.training.X))
    yield _by_rows(POSITIONS.name, len(actual), positions, partial(predicted, task.test.X))
    if task.is_scored:
        yield _by_scores(task, TRUE_LABELS.name, lambda: one_hot(actual, len(positions)))


def _naive_bayes(arguments: list[str], options: Options) -> Iterator[Candidate]:
    task = nb.load(arguments, options)
    model = task.trained(NaiveBayes())
    test, learned = model.encoder_.transform(task.test.X), model.learned

    def scores(recipe: nb_mistakes.Recipe) -> Floats:
        prior, tables = recipe.terms(learned.class_counts, model.category_counts())
        total = model.scorer_of(prior, tables, learned.variances**recipe.variance_power)(test)
        return recipe.sign * np.nan_to_num(total, nan=-np.inf, neginf=-1e300)

    yield from (_by_scores(task, name, partial(scores, r)) for name, r in _recipes(nb_mistakes))
    yield from _wrong_rows(task, lambda: model)


def _logistic(arguments: list[str], options: Options) -> Iterator[Candidate]:
    task, model = lr.load(arguments, options)

    def variants(model: LogisticRegression, remark: str) -> Iterator[Candidate]:
        for name, recipe in _recipes(lr_mistakes):
            if name != RIGHT and recipe.labels_follow_rows:  # another's shuffle cannot be repeated
                yield _by_scores(task, name + remark, partial(descended, task, model, recipe))

    yield from variants(model, "")
    # The lab's own scaling and seed are not a student's, so the handout's check is tried too.
    other = replace(model, shuffle=options.handout, scale=options.handout)
    in_order = "in file order and unscaled, as with --handout"
    described = "shuffled and scaled" if options.handout else in_order
    name = f"the other recipe: {described}"
    yield _by_scores(task, name, lambda: task.trained(other).scores(task.test.X))
    if not options.handout:
        yield from variants(other, f" ({described})")
    yield from _wrong_rows(task, cache(lambda: task.trained(model)))


def _spam(arguments: list[str], options: Options) -> Iterator[Candidate]:
    splits, smoothings = spam.load(arguments, options)

    def percents(recipe: spam_mistakes.Recipe) -> list[Floats]:
        """Each accuracy, however rounding breaks the ties."""
        counts, choices = recipe.counts(splits[0].counts, splits[0].labels), []
        for alpha, split in product(smoothings, splits):
            labels, either = recipe.outcomes(split.counts, *recipe.estimate(counts, alpha))
            right = (~either & (labels == split.labels)).sum() + np.arange(either.sum() + 1)
            choices.append(recipe.reported(100 * right / len(labels)))
        return choices

    return (NumbersCandidate(name, partial(percents, r)) for name, r in _recipes(spam_mistakes))


def _neighbors(arguments: list[str], options: Options) -> Iterator[Candidate]:
    task, _ = knn.load(arguments, options)
    y, length = task.training.labels.codes, len(task.test.labels.codes)
    training = cache(lambda: np.ascontiguousarray(dense(task.training.X)))
    model = cache(lambda: task.trained(knn.lab_model().set_params(share_ties=True)))

    def allowed(recipe: knn_mistakes.Recipe, rows: slice) -> Array:
        def nearest(query: Array) -> Array:
            blocks = row_blocks(len(y), training().shape[1], 2**19)
            distances = np.concatenate([recipe.distances(training()[b], query) for b in blocks])
            found = distances == (np.min if recipe.sign > 0 else np.max)(distances)
            return np.bincount(y[found], minlength=len(task.classes))

        return np.array(in_parallel(nearest, list(dense(task.test.X[rows])), "a usual mistake"))

    def indices(rows: slice) -> list[list[str]]:
        return [[str(row)] for row in model().neighbors(task.test.X[rows])[0][:, 0]]

    in_bytes = getattr(task.training.X, "dtype", None) == np.uint8
    for name, recipe in _recipes(knn_mistakes):
        if name == RIGHT:  # by the lab's own search, which is far quicker
            yield _by_rows(
                name, length, task.classes, lambda r: model().predict_proba(task.test.X[r])
            )
        elif recipe.gives_index:
            yield LabelCandidate(name, length, indices, costly=True)
        elif in_bytes or knn_mistakes.OVERFLOW.name not in name:
            yield _by_rows(name, length, task.classes, partial(allowed, recipe))
    yield from _wrong_rows(task, model)


def _newsgroups(arguments: list[str], options: Options) -> Iterator[Candidate]:
    task = news.load(arguments, options)
    model = task.trained(BernoulliNaiveBayes())
    X, test = (model.encoder_.transform(part.X) for part in (task.training, task.test))

    for name, recipe in _recipes(news_mistakes):
        yield _by_scores(task, name, partial(recipe.scores, X, task.training.labels.codes, test))
    yield from _wrong_rows(task, lambda: model)


def _kmeans(arguments: list[str], options: Options) -> Iterator[Candidate]:
    runs = kmeans.load(arguments, options)

    def answer(recipe: kmeans_mistakes.Recipe) -> dict[str, Any]:
        rng = random.Random(kmeans.COURSE_SEED) if recipe.start == "seeded once" else None

        def start(X: Floats, k: int) -> Floats:
            if recipe.start.startswith("numpy"):
                repeats = recipe.start != "numpy"
                return X[np.random.RandomState(kmeans.COURSE_SEED).choice(len(X), k, repeats)]
            drawn = kmeans.course_start(X, k, recipe.samples, rng)
            return X[:k] if recipe.start == "first points" else drawn

        return kmeans.answer(runs, lambda key: recipe.cluster(runs[key][0], start(*runs[key])))

    return (JsonCandidate(name, partial(answer, r)) for name, r in _recipes(kmeans_mistakes))


def _mixture(arguments: list[str], options: Options) -> Iterator[Candidate]:
    X = gmm.load(arguments, options)

    def answer(recipe: gmm_mistakes.Recipe) -> dict[str, Any]:
        fits = [list(recipe.mixtures(X, gmm.COMPONENTS, seed))[-1] for seed in gmm.SEEDS]
        return gmm.answer([(fit.means, fit.covariances) for fit in fits])

    return (JsonCandidate(name, partial(answer, r)) for name, r in _recipes(gmm_mistakes))


RERUNS = {
    "NB": _naive_bayes,
    "LR": _logistic,
    "spam": _spam,
    "knn": _neighbors,
    "news": _newsgroups,
    "kmeans": _kmeans,
    "gmm": _mixture,
}
