"""scikit-learn's own checks and tools, on every model."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from scipy.stats import mannwhitneyu
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.utils.estimator_checks import check_estimator

import mllabs
from helpers import IRIS, ROOT, blobs, write
from mllabs.estimators import ESTIMATORS, estimator_class

CLASSIFIERS = [name for name in ESTIMATORS if hasattr(estimator_class(name), "train")]
MEANT_TO_FAIL = {
    "check_fit2d_predict1d": (ESTIMATORS, "the handouts' predict takes one example, as a vector"),
    "check_supervised_y_2d": (
        CLASSIFIERS,
        "the handouts give y as a column, so it gets no warning",
    ),
    "check_sample_weight_equivalence_on_dense_data": (
        ["LogisticRegression", "AutoClassifier"],
        "one SGD step of twice the length is not two, and one row falls into only one fold",
    ),
    "check_sample_weight_equivalence_on_sparse_data": (
        ["LogisticRegression", "AutoClassifier"],
        "as on dense data",
    ),
    "check_estimator_sparse_array": (
        ["GaussianMixture"],
        "it wants a probability for each class of y, and a mixture has one for each component",
    ),
    "check_estimator_sparse_matrix": (["GaussianMixture"], "as on a sparse array"),
}


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", ESTIMATORS)
def test_check_estimator(name):
    results = check_estimator(estimator_class(name)(), on_fail=None, on_skip=None)
    failed = {result["check_name"] for result in results if result["status"] == "failed"}
    assert failed == {check for check, (names, _) in MEANT_TO_FAIL.items() if name in names}
    assert len(results) > 40


def test_the_mixture_takes_sparse_counts():
    y = np.arange(60) % 3
    X = csr_array(np.random.default_rng(0).poisson(0.05 + 4 * np.eye(3).repeat(3, axis=1)[y]))
    probabilities = mllabs.GaussianMixture(3).fit(X).predict_proba(X)
    assert len(set(zip(y, probabilities.argmax(axis=1), strict=True))) == 3


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_roc_auc_is_the_right_way_round(name):
    rows = "".join(f"{'uv'[n % 2]},{('yes', 'no')[n % 2]}\n" for n in range(20))
    X, y = mllabs.readARFF(
        write("t.arff", "@attribute x {u,v}\n@attribute y {yes,no}\n@data\n" + rows)
    )
    model = estimator_class(name)().fit(X, y)
    assert model.classes_.tolist() == ["no", "yes"] and get_scorer("roc_auc")(model, X, y) == 1


def test_roc_auc_of_a_csv_file():
    X, y = mllabs.readCSV(ROOT / "tests" / "cases" / "files" / "yesno.csv")
    assert cross_val_score(mllabs.NaiveBayes(), X, y, scoring="roc_auc").mean() > 0.95


def test_credit_data(data):
    X, y = mllabs.readARFF(data / "uci" / "credit.g.arff")
    assert cross_val_score(mllabs.NaiveBayes(), X, y, scoring="roc_auc").mean() == pytest.approx(
        0.786, abs=0.005
    )
    good = (model := mllabs.NaiveBayes().fit(X, y)).predict_proba(X)[:, 1]
    area = mannwhitneyu(good[y == "good"], good[y == "bad"]).statistic / (700 * 300)
    assert get_scorer("roc_auc")(model, X, y) == pytest.approx(area)
    search = GridSearchCV(mllabs.NearestNeighbors(scale=True), {"k": [1, 25]}, scoring="roc_auc")
    assert search.fit(X, y).best_params_ == {"k": 25}


def test_two_processes_give_the_scores_and_the_errors_of_one():
    X, y = mllabs.readCSV(IRIS)
    one, two = (cross_val_score(mllabs.NaiveBayes(), X, y, n_jobs=n) for n in (1, 2))
    assert (one == two).all()
    X, y = mllabs.readCSV(write("t.csv", "x,y\n" + "1,a\n2,b\n3,a\n4,b\n" * 9 + "oops,a\n"))
    with pytest.raises(mllabs.DataError, match="line 38"):
        cross_val_score(mllabs.NaiveBayes(), X, y, n_jobs=2, error_score="raise")


@pytest.mark.parametrize(
    "name", sorted(set(CLASSIFIERS) - {"LogisticRegression", "NearestNeighbors", "AutoClassifier"})
)
def test_a_weight_counts_as_that_many_rows(name):
    (X, y), weights = blobs(60), np.arange(60) % 4
    frame = pd.DataFrame(abs(X)).assign(colour=np.where(X[:, 0] > 0, "red", "blue"))
    frame.iloc[::7, 1] = np.nan
    weighted = estimator_class(name)().fit(frame, y, sample_weight=weights)
    repeated = estimator_class(name)().fit(
        frame.loc[frame.index.repeat(weights)], y.repeat(weights)
    )
    np.testing.assert_allclose(
        weighted.predict_proba(frame), repeated.predict_proba(frame), atol=1e-4
    )


def test_a_heavy_row_pulls_sgd_its_way():
    X, y = [[0.0], [0.0]] * 10, [0, 1] * 10
    model = mllabs.LogisticRegression(0.001).fit(X, y, sample_weight=[1, 3] * 10)
    assert model.predict_proba([0.0])[0, 1] == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize("form", [list, pd.Series, np.array])
def test_plain_texts(name, form):
    texts, y = ["win cash now", "see you", "cash prize", "you are late"] * 3, ["spam", "ham"] * 6
    model = make_pipeline(FunctionTransformer(), estimator_class(name)()).fit(form(texts), y)
    assert model.predict(form(["CASH to win", "see you late"])).tolist() == ["spam", "ham"]
    assert model.predict(form(["cash prize"])).tolist() == ["spam"]
    assert model[-1].predict("win a cash prize") == "spam"
