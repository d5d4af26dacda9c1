"""The classic machine-learning course labs.

Names load on first use, so that a small lab does not pay for the imports of a large one.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "NaiveBayes": "models.naive_bayes",
    "MultinomialNaiveBayes": "models.multinomial",
    "BernoulliNaiveBayes": "models.bernoulli",
    "LogisticRegression": "models.logistic",
    "RegularizedLogistic": "models.regularized_logistic",
    "SoftmaxRegression": "models.softmax",
    "NearestNeighbors": "models.neighbors",
    "KMeans": "models.kmeans",
    "GaussianMixture": "models.mixture",
    "readCSV": "parsers.dataset",
    "readARFF": "parsers.dataset",
    "savePredictions": "reports.files",
    "load_model": "reports.model_file",
    "save_model": "reports.model_file",
    "DataError": "support.errors",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'mllabs' has no attribute {name!r}")
    return getattr(import_module(f"mllabs.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
