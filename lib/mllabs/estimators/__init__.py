"""The public classes: features and a model joined, checked, saved, and usable by scikit-learn."""

from importlib import import_module
from typing import Any, NamedTuple


class Listing(NamedTuple):
    module: str
    command: str = ""  # its name in the data commands, if they offer it
    defaults: dict[str, Any] = {}  # noqa: RUF012  # theirs, where they differ from the class's


# `import mllabs`, the commands, the model files and the tests of every estimator all read this.
ESTIMATORS = {
    "NaiveBayes": Listing("naive_bayes", "nb"),
    "MultinomialNaiveBayes": Listing("naive_bayes", "multinomial"),
    "BernoulliNaiveBayes": Listing("naive_bayes", "bernoulli", {"median_split": True}),
    "LogisticRegression": Listing("linear"),
    "SoftmaxRegression": Listing("linear"),
    "RegularizedLogistic": Listing("linear", "logistic", {"scale": True}),
    "NearestNeighbors": Listing("neighbors", "knn", {"k": 5, "scale": True}),
    "KMeans": Listing("kmeans"),
    "GaussianMixture": Listing("mixture"),
}


def estimator_class(name: str) -> Any:
    return getattr(import_module(f"{__name__}.{ESTIMATORS[name].module}"), name)
