"""The public classes: features and a model joined, checked, saved, and usable by scikit-learn."""

from importlib import import_module
from typing import Any, NamedTuple


class Listing(NamedTuple):
    module: str
    command: str = ""  # its name in the data commands, if they offer it
    defaults: dict[str, Any] = {}  # noqa: RUF012  # theirs, where they differ from the class's


# `import mllabs`, the commands, the model files and the tests of every estimator all read this.
ESTIMATORS = {
    "NaiveBayes": Listing("estimators.naive_bayes", "nb"),
    "MultinomialNaiveBayes": Listing("estimators.naive_bayes", "multinomial"),
    "BernoulliNaiveBayes": Listing("estimators.naive_bayes", "bernoulli", {"median_split": True}),
    "LogisticRegression": Listing("estimators.linear"),
    "SoftmaxRegression": Listing("estimators.linear"),
    "RegularizedLogistic": Listing("estimators.linear", "logistic", {"scale": True}),
    "NearestNeighbors": Listing("estimators.neighbors", "knn", {"k": 5, "scale": True}),
    "AutoClassifier": Listing("auto.classifier", "auto"),
    "KMeans": Listing("estimators.kmeans"),
    "GaussianMixture": Listing("estimators.mixture"),
}


def estimator_class(name: str) -> Any:
    return getattr(import_module(f"mllabs.{ESTIMATORS[name].module}"), name)
