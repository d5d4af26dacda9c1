"""The classic machine-learning course labs."""

from mllabs.support.lazy import lazy_names

__version__ = "0.1.0"

_HOMES = {
    "mllabs.models.naive_bayes": ["NaiveBayes"],
    "mllabs.models.multinomial": ["MultinomialNaiveBayes"],
    "mllabs.models.bernoulli": ["BernoulliNaiveBayes"],
    "mllabs.models.logistic": ["LogisticRegression"],
    "mllabs.models.regularized_logistic": ["RegularizedLogistic"],
    "mllabs.models.softmax": ["SoftmaxRegression"],
    "mllabs.models.neighbors": ["NearestNeighbors"],
    "mllabs.models.kmeans": ["KMeans"],
    "mllabs.models.mixture": ["GaussianMixture"],
    "mllabs.parsers.formats": ["readCSV", "readARFF"],
    "mllabs.reports.files": ["savePredictions"],
    "mllabs.reports.model_file": ["save_model", "load_model"],
    "mllabs.support.errors": ["DataError", "UsageError", "Note"],
}
__all__, __getattr__, __dir__ = lazy_names(__name__, _HOMES)
