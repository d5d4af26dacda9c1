"""Work that is timed inside a process: `python3 -m benchmarks.fits WORK CONTENDER`.

Each function takes a contender's name, prepares the data, and returns the job to time. A job
returns its answer as numbers. Imports and data are not timed.
"""

import json
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import mllabs
from benchmarks import searches
from benchmarks.synthetic import blobs, categories, word_counts

Job = Callable[[], Any]
OURS = "mllabs"


def _fit_predict(model: Any, X: Any, y: Any, test: Any) -> Job:
    return lambda: model.fit(X, y).predict(test)


def _neighbors(contender: str, k: int, X: Any, y: Any, test: Any) -> Job:
    if contender == OURS:
        return _fit_predict(mllabs.NearestNeighbors(k, tree=False), X, y, test)
    X, test = np.ascontiguousarray(X, np.float32), np.ascontiguousarray(test, np.float32)
    if contender == "faiss":
        import faiss

        return lambda: y[faiss.knn(test, X, k)[1][:, 0]]
    if contender == "product":

        def blocked() -> Any:
            half_norms = np.einsum("ij,ij->i", X, X) / 2
            blocks = np.array_split(test, len(test) // 500)
            return y[
                np.concatenate([(half_norms - block @ X.T).argmin(axis=1) for block in blocks])
            ]

        return blocked
    if contender == "sklearnex":
        from sklearnex.neighbors import KNeighborsClassifier
    else:
        from sklearn.neighbors import KNeighborsClassifier  # type: ignore[no-redef,unused-ignore]
    return _fit_predict(KNeighborsClassifier(k, algorithm="brute"), X, y, test)


def mnist(contender: str) -> Job:
    from scipy.io import loadmat

    file = loadmat("input/ocr.mat", spmatrix=False)
    return _neighbors(contender, 1, file["data"], file["labels"].ravel(), file["testdata"])


def unprunable(contender: str) -> Job:
    X, y = blobs(55_000, 200, 5, separation=0)
    return _neighbors(
        contender, 5, X[5000:].astype(np.float32), y[5000:], X[:5000].astype(np.float32)
    )


def _bayes(contender: str, kind: str, rows: int) -> tuple[Any, Any, Any]:
    ours, peer, make, width = {
        "categorical": (mllabs.NaiveBayes(categorical=True), "CategoricalNB", categories, 20),
        "gaussian": (mllabs.NaiveBayes(), "GaussianNB", blobs, 20),
        "sparse": (mllabs.MultinomialNaiveBayes(), "MultinomialNB", word_counts, 50_000),
    }[kind]
    if contender != OURS:
        from sklearn import naive_bayes

        ours = getattr(naive_bayes, peer)()
    X, y = make(rows, width, 5)
    return ours, X, y


def bayes(kind: str, contender: str) -> Job:
    model, X, y = _bayes(contender, kind, 1_000_000)
    return _fit_predict(model, X, y, X)


def sgd(contender: str) -> Job:
    X, y = blobs(200_000, 50, 2)
    if contender == OURS:
        model = mllabs.LogisticRegression(0.001, max_epochs=20, tolerance=0, scale=False)
    else:
        from sklearn.linear_model import SGDClassifier

        model = SGDClassifier(
            "log_loss",
            penalty=None,
            learning_rate="constant",
            eta0=0.001,
            max_iter=20,
            tol=None,
            random_state=0,
        )
    return lambda: model.fit(X, y).score(X[:20_000], y[:20_000])


def converged(classes: int, contender: str) -> Job:
    """The answer is the regularised loss. Columns are mixed, to correlate as real ones do."""
    X, y = blobs(200_000, 50, classes)
    X = X @ (np.eye(50) + np.random.default_rng(1).normal(0, 0.1, (50, 50)))
    if contender == OURS:
        model = mllabs.RegularizedLogistic()
    else:
        from sklearn.linear_model import LogisticRegression

        model = LogisticRegression(solver=contender, tol=1e-5, max_iter=1000)

    def loss() -> float:
        weights = model.theta_[:, :-1] if contender == OURS else model.coef_
        return float(
            (weights**2).sum() / 2 - model.predict_log_proba(X)[np.arange(len(y)), y].sum()
        )

    return lambda: model.fit(X, y) and loss


def kmeans(contender: str) -> Job:
    X, _ = blobs(200_000, 20, 10, separation=3)
    if contender == OURS:
        model = mllabs.KMeans(16, start=X[:16], max_iterations=100)
        return lambda: model.fit(X).distortion_
    from sklearn.cluster import KMeans

    peer = KMeans(16, init=X[:16], n_init=1, max_iter=100, tol=0, algorithm=contender)
    return lambda: peer.fit(X).inertia_


def mixture(contender: str) -> Job:
    X, _ = blobs(100_000, 10, 5)
    weights, means, unit = np.full(5, 0.2), X[:5], np.tile(np.eye(10), (5, 1, 1))
    if contender == OURS:
        model = mllabs.GaussianMixture(
            5, max_iterations=20, tolerance=None, start=(weights, means, unit)
        )
    else:
        from sklearn.mixture import GaussianMixture

        model = GaussianMixture(
            5,
            max_iter=20,
            tol=0,
            reg_covar=0,
            init_params="random_from_data",
            weights_init=weights,
            means_init=means,
            precisions_init=unit,
        )
    return lambda: model.fit(X).means_


def one_example(kind: str, contender: str) -> Job:
    if kind in ("logistic", "knn"):
        X, y = blobs(10_000, 20, 5)
        if contender == OURS:
            model = mllabs.NearestNeighbors(5) if kind == "knn" else mllabs.RegularizedLogistic()
        else:
            from sklearn.linear_model import LogisticRegression
            from sklearn.neighbors import KNeighborsClassifier

            model = KNeighborsClassifier(5) if kind == "knn" else LogisticRegression(tol=1e-8)
    else:
        model, X, y = _bayes(contender, kind, 10_000)
    model.fit(X, y)
    examples = [X[row : row + 1] for row in range(1000)]
    return lambda: [model.predict(example) for example in examples]


WORK: dict[str, Callable[[str], Job]] = {
    "mnist": mnist,
    "unprunable": unprunable,
    **{kind: partial(bayes, kind) for kind in ("categorical", "gaussian", "sparse")},
    "sgd": sgd,
    "logistic": partial(converged, 2),
    "softmax": partial(converged, 5),
    "kmeans": kmeans,
    "mixture": mixture,
    "softmax-grid": searches.softmax_grid,
    "sms-selection": searches.sms_selection,
    **{
        f"one-{kind}": partial(one_example, kind)
        for kind in ("categorical", "gaussian", "sparse", "logistic", "knn")
    },
}


def main(work: str, contender: str) -> None:
    """Print the best time of up to seven runs, or of those that fit in eight seconds."""
    warnings.simplefilter("ignore")
    job, times = WORK[work](contender), list[float]()
    while len(times) < 7 and (sum(times) < 8 or len(times) < 2):
        started = time.perf_counter()
        answer = job()
        times.append(time.perf_counter() - started)
    answer = answer() if callable(answer) else answer  # what is slow to measure is not timed
    print(json.dumps({"seconds": min(times), "answer": np.ravel(answer)[:20_000].tolist()}))


if __name__ == "__main__":
    main(*sys.argv[1:])
