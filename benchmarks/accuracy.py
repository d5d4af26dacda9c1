"""MLLABS_DATA=FOLDER python3 -m benchmarks.accuracy [tables] [texts] [FILE ...]

`auto` beside scikit-learn on the same five folds: a default random forest on tables, and the best
of twelve tf-idf pipelines on texts. A FILE is a further table. It prints Markdown tables.
"""

import os
import sys
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.naive_bayes import ComplementNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from mllabs import AutoClassifier, Note
from mllabs.evaluation.leaks import copied_rows
from mllabs.evaluation.splits import Split, stratified_folds
from mllabs.evaluation.validation import cross_validate
from mllabs.features.vectors import VectorEncoder
from mllabs.parsers.formats import read_table
from mllabs.parsers.matlab.reader import MatFile
from mllabs.support.arrays import Ints
from mllabs.tables.examples import Examples, training_examples

FOLDS, SEED = 5, 1  # the design of auto was tried out on the folds of seed 0
TEXTS = (
    "sentences/amazon_cells_labelled.txt",
    "sentences/yelp_labelled.txt",
    "input/SMSSpamCollection.tsv",
    "arff/ReutersCorn-train.arff",
    "input/news.mat",
)
VECTORIZERS: dict[str, dict[str, Any]] = {
    "words": {},
    "pairs": {"ngram_range": (1, 2)},
    "letters": {"analyzer": "char_wb", "ngram_range": (2, 5)},
}
TEXT_MODELS = {
    "logistic": LogisticRegression(alpha=0.1, max_iter=1000),
    "linear SVM": LinearSVC(),
    "multinomial": MultinomialNB(alpha=0.1),
    "complement": ComplementNB(alpha=0.3),
}


def in_folds(path: Path) -> tuple[Examples, list[Split]]:
    """As `mllabs evaluate` makes them, with the copies of a row in one fold."""
    is_matlab = path.suffix == ".mat"
    examples = MatFile(path).training() if is_matlab else training_examples(read_table(path))[0]
    examples = examples._replace(groups=copied_rows(examples))
    return examples, stratified_folds(examples.labels.codes, FOLDS, SEED, examples.groups)


def timed(predict: Callable[[], Ints], y: Ints) -> tuple[float, float]:
    """The accuracy in percent, and the seconds."""
    started = time.perf_counter()
    return 100 * float(np.mean(predict() == y)), time.perf_counter() - started


def auto(examples: Examples, splits: list[Split]) -> tuple[float, float]:
    def predict() -> Ints:
        return cross_validate(AutoClassifier(), {}, examples, splits, SEED)[0].labels

    return timed(predict, examples.labels.codes)


def table_row(path: Path) -> list[float]:
    """The forest gets its matrix ready made: one-hot, with the mean for a missing number."""
    examples, splits = in_folds(path)
    X, y = VectorEncoder().fit_transform(examples.X), examples.labels.codes

    def forest(jobs: int | None) -> tuple[float, float]:
        model = RandomForestClassifier(random_state=0)
        return timed(lambda: cross_val_predict(model, X, y, cv=splits, n_jobs=jobs), y)

    (ours, seconds), (theirs, by_default), (_, on_all_cores) = (
        auto(examples, splits),
        forest(None),
        forest(-1),
    )
    return [ours, theirs, ours - theirs, seconds, by_default, on_all_cores]


def tables(paths: list[Path]) -> None:
    table_row(paths[0])  # so that no row pays for imports, or for starting the workers
    print(
        "| file | auto | forest | lead | auto, s | forest, s | forest on all cores, s |"
        + "\n|"
        + "---|" * 7
    )
    rows = []
    for path in paths:
        rows.append(table_row(path))
        print(f"| {path.stem} | {_cells(rows[-1])} |", flush=True)
    overall = [*np.mean(rows, axis=0)[:3], *np.sum(rows, axis=0)[3:]]
    print(f"| mean, and total time | {_cells(overall)} |\n")


def _cells(row: list[float]) -> str:
    return "{:.1f} | {:.1f} | {:+.1f} | {:.2f} | {:.2f} | {:.2f}".format(*row)


def pipelines(examples: Examples, splits: list[Split]) -> Iterator[tuple[float, float, str]]:
    """Each one's accuracy, seconds and name. A matrix of counts can only be weighted."""
    y, is_counted = examples.labels.codes, hasattr(examples.X, "tocsr")
    X = examples.X if is_counted else np.array([row[0] or "" for row in examples.X], object)
    for (tokens, options), (name, model) in product(VECTORIZERS.items(), TEXT_MODELS.items()):
        if not (is_counted and options):
            weighing = (TfidfTransformer if is_counted else TfidfVectorizer)(
                sublinear_tf=True, **options
            )
            predict = partial(
                cross_val_predict, make_pipeline(weighing, model), X, y, cv=splits, n_jobs=-1
            )
            yield *timed(predict, y), f"{name} on {tokens}"


def texts(paths: list[Path]) -> None:
    print(
        "| file | auto | best pipeline | which | auto, s | that pipeline, s | all of them, s |"
        + "\n|"
        + "---|" * 7
    )
    for path in paths:
        examples, splits = in_folds(path)
        (ours, seconds), peers = auto(examples, splits), list(pipelines(examples, splits))
        (best, its_seconds, name), total = max(peers), sum(peer[1] for peer in peers)
        cells = (
            f"{ours:.1f} | {best:.1f} | {name} | {seconds:.1f} | {its_seconds:.1f} | {total:.1f}"
        )
        print(f"| {path.stem} | {cells} |", flush=True)


def main(words: list[str]) -> None:
    warnings.simplefilter("ignore", Note)
    data, words = Path(os.environ["MLLABS_DATA"]), words or ["tables", "texts"]
    if "tables" in words:
        tables(sorted((data / "uci").glob("*.arff")))
    if files := [Path(word) for word in words if word not in ("tables", "texts")]:
        tables(files)
    if "texts" in words:
        texts([data / name for name in TEXTS])


if __name__ == "__main__":
    main(sys.argv[1:])
