"""Print the tables of docs/analysis.md: `python3 scripts/analysis.py [INPUT_FOLDER]`."""

import sys
import warnings
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from mllabs.estimators.classifier import Classifier
from mllabs.estimators.kmeans import KMeans
from mllabs.estimators.linear import LogisticRegression
from mllabs.estimators.naive_bayes import NaiveBayes
from mllabs.labs import gmm, kmeans, knn
from mllabs.labs.lab import Options
from mllabs.labs.task import Task, matrix_task, table_task
from mllabs.support.errors import UsageError


def show(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    for row in header, ["---"] * len(header), *rows:
        print("| " + " | ".join(map(str, row)) + " |")
    print()


def correct(model: Classifier, task: Task) -> str:
    actual = task.test.labels.codes
    return f"{(task.trained(model).predictAll(task.test.X) == actual).sum()} of {len(actual)}"


def classifiers(folder: Path) -> None:
    tasks = [
        table_task(name, folder, ".arff", ".csv")
        for name in ("tennis", "zoo", "mushroom", "phoneme")
        if any(folder.glob(f"{name}_train.*"))
    ]
    rows = [[t.name, correct(NaiveBayes(), t), correct(LogisticRegression(0.02), t)] for t in tasks]
    show(["data", "Naive Bayes", "logistic regression"], rows)


def learning_rates(folder: Path) -> None:
    task, rows = table_task("phoneme", folder, ".csv"), []
    for rate in 1e-5, 1e-3, 0.02, 1, 100:
        model = LogisticRegression(rate, shuffle=False, scale=False)
        score = correct(model, task)
        rows.append(
            [
                f"{rate:g}",
                len(model.costs_) - 1,
                f"{model.costs_[1]:.4g}",
                f"{model.costs_[-1]:.4g}",
                score,
            ]
        )
    show(["alpha", "epochs", "cost after one epoch", "last cost", "test"], rows)


def circles(folder: Path) -> None:
    X, _ = kmeans.load(["circle"], Options(folder))["circle_K=2"]
    radii = np.linalg.norm(X - X.mean(axis=0), axis=1)
    rings = KMeans(2).fit_predict(radii[:, None])
    found = KMeans(2, start=kmeans.course_start(X, 2)).fit_predict(X)
    rows = []
    for name, labels in ("k-means", found), ("the two rings", rings):
        distortion = sum(
            ((X[labels == k] - X[labels == k].mean(axis=0)) ** 2).sum() for k in (0, 1)
        )
        agreement = float(np.mean(labels == rings))
        rows.append([name, f"{distortion:.1f}", f"{max(agreement, 1 - agreement):.0%}"])
    show(["clusters", "distortion J", "points with their ring"], rows)


def mixtures(folder: Path) -> None:
    X = gmm.load([], Options(folder))
    models = [gmm.course_fit(X, gmm.COMPONENTS, seed) for seed in gmm.SEEDS]
    rows = [
        [seed, f"{m.learned.log_likelihood:.3f}", ", ".join(f"{w:.2f}" for w in m.learned.weights)]
        for seed, m in enumerate(models)
    ]
    show(["seed", "mean log-likelihood", "weights"], rows)


def training_errors(folder: Path) -> None:
    task, rng, rows = matrix_task("ocr", folder), np.random.default_rng(0), []
    for size in 1000, 2000, 4000, 8000:
        drawn = task.training.take(rng.choice(len(task.training.labels.codes), size, replace=False))
        model = knn.lab_model().fit(drawn.X, drawn.labels.codes)
        rows.append(
            [size, *(f"{1 - model.score(e.X, e.labels.codes):.3f}" for e in (drawn, task.test))]
        )
    show(["n", "training error", "test error"], rows)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for section in classifiers, learning_rates, circles, mixtures, training_errors:
        try:
            section(Path(*sys.argv[1:2] or ["input"]))
        except UsageError as error:
            print(f"One table is left out, since {error}; see docs/data.md.\n", file=sys.stderr)
