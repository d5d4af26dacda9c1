"""One set of checks over every classifier."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse
from sklearn.base import clone, is_classifier
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from threadpoolctl import threadpool_info

import mllabs
from helpers import IRIS, ROOT, blobs, lines, write
from mllabs.estimators import ESTIMATORS, estimator_class
from mllabs.kernels.parallel import one_blas_thread
from mllabs.tables.frames import table_of_frame

MODELS = [
    mllabs.NaiveBayes(),
    mllabs.MultinomialNaiveBayes(),
    mllabs.BernoulliNaiveBayes(median_split=True),
    mllabs.LogisticRegression(max_epochs=15),
    mllabs.RegularizedLogistic(scale=True),
    mllabs.SoftmaxRegression(0.5, epochs=60, scale=True),
    mllabs.NearestNeighbors(3, scale=True),
    mllabs.AutoClassifier(seed=1),
]


@pytest.fixture(params=MODELS, ids=lambda model: type(model).__name__)
def model(request):
    return clone(request.param)


@pytest.fixture
def numbers():
    X, y = blobs(90, spread=3)
    return X - X.min(axis=0), np.array(["b", "c", "a"])[y]


def test_one_example_many_and_probabilities_agree(model, numbers):
    X, y = numbers
    predicted, probabilities = model.train(X, y).predictAll(X), model.predict_proba(X)
    assert [model.predict(x) for x in X.tolist()] == predicted.tolist()
    assert (model.classes_[probabilities.argmax(axis=1)] == predicted).all()
    assert probabilities.sum(axis=1) == pytest.approx(1) and model.score(X, y) > 0.7
    assert model.predictAll(X[:0]).shape == (0,)


def test_inputs_are_not_changed_and_refitting_forgets(model, numbers):
    X, y = numbers
    X.flags.writeable = False
    expected = clone(model).fit(X, y).predict_proba(X)
    model.fit(X[:20, :2], y[:20] == "a").predict(X[:, :2])
    assert (model.fit(X, y).predict_proba(X) == expected).all()


def test_frames_arrays_and_lists_agree(model, numbers):
    X, y = numbers
    frame = pd.DataFrame(X, columns=list("pqrs"))
    expected = clone(model).fit(X.tolist(), list(y)).predict_proba(X)
    np.testing.assert_allclose(
        model.fit(frame, pd.Series(y)).predict_proba(frame[list("srqp")]), expected, atol=1e-9
    )
    assert model.predict(frame.iloc[0]) == model.predict(X[0])


def test_sparse_matrices(model):
    y = np.arange(90) % 3
    X = sparse.csc_matrix(
        np.random.default_rng(0).poisson(0.1 + 3 * np.eye(3).repeat(3, axis=1)[y])
    )
    assert model.fit(X, y).score(X, y) > 0.9


def test_mixed_frames_with_missing_cells(model):
    frame = pd.DataFrame(
        {
            "size": pd.array([1, None, 2, 8, 9, None] * 5, dtype="Int64"),
            "colour": ["red", "red", None, "blue", "blue", "blue"] * 5,
            "grade": pd.Categorical(["x", "x", "x", "y", None, "y"] * 5),
            "flag": [True, False, True, False, False, False] * 5,
        }
    )
    y = [0, 0, 0, 1, 1, 1] * 5
    assert model.fit(frame, y).predict(frame).tolist() == y
    assert model.predict({"flag": False, "colour": "green", "grade": "y", "size": 9}) == 1


def test_inside_scikit_learn(model, numbers):
    assert is_classifier(model)
    assert (
        cross_val_score(
            make_pipeline(MinMaxScaler(clip=True), model), *numbers, cv=3, scoring="roc_auc_ovr"
        ).mean()
        > 0.8
    )
    setting, value = next(iter(model.get_params().items()))
    search = GridSearchCV(model, {setting: [value, 2 * value]}, cv=3, error_score="raise")
    assert search.fit(*mllabs.readCSV(IRIS)).best_score_ > 0.6


def test_saved_and_pickled_models_predict_exactly_the_same(model):
    X, y = mllabs.readARFF(ROOT / "input" / "zoo_train.arff")
    expected = model.fit(X, y).predict_proba(X)
    mllabs.save_model(model, "m")
    for copy in mllabs.load_model("m"), pickle.loads(pickle.dumps(model)):
        assert (copy.predict_proba(X) == expected).all() and copy.predict(X[0]) == 0


def test_a_single_class(model):
    with pytest.warns(mllabs.Note, match="one class"):
        model.fit([[1, 2], [3, 4], [1, 1]], ["only"] * 3)
    assert model.predict([9, 9]) == "only" and model.predict_proba([9, 9]).tolist() == [[1]]


@pytest.mark.parametrize(
    ("X", "y", "phrase"),
    [
        ([[1], [2]], [0], "2 rows"),
        ([[1], [np.inf]], [0, 1], "infinite"),
        ([[1], [2, 3]], [0, 1], "length"),
        ([1, 2], [0, 1], "2-D"),
        ([[1], [2]], [0, np.nan], "missing"),
        ([], [], "row"),
        (pd.DataFrame([[1, 2], [3, 4]], columns=["a", "a"]), [0, 1], "same name"),
    ],
)
def test_bad_data_is_named(model, X, y, phrase):
    with pytest.raises(mllabs.DataError, match=phrase):
        model.fit(X, y)


def test_misuse_is_named(model, numbers):
    with pytest.raises(mllabs.UsageError, match="not trained") as raised:
        model.predict([1, 2])
    assert isinstance(pickle.loads(pickle.dumps(raised.value)), mllabs.UsageError)
    with pytest.raises(mllabs.DataError, match="expecting 4"):
        model.fit(*numbers).predict([1, 2])
    with pytest.raises(mllabs.UsageError, match="must be"):
        model.set_params(**{next(iter(model.get_params())): -1}).fit(*numbers)


def test_the_handouts_way_of_working():
    X, y = mllabs.readARFF(ROOT / "input" / "tennis_train.arff")
    model = mllabs.NaiveBayes()
    model.train(X, y)
    assert X[0] == ["Sunny", "Hot", "High", "Weak"] and (model.predictAll(X) == y).sum() == 13
    mllabs.savePredictions([model.predict(x) for x in X], "out/tennis.labels")
    assert lines("out/tennis.labels") == lines(ROOT / "outputNB" / "tennis.labels")


def test_flags_durations_and_pandas_gaps(model):
    frame = pd.DataFrame({"on": [False, False, True, True] * 3, "n": pd.array([1, None, 1, 1] * 3)})
    frame["wait"] = pd.to_timedelta([1, 2, 1, 2] * 3, unit="s")
    expected = model.fit(frame, [0, 0, 1, 1] * 3).predict_proba(frame)
    as_numbers = frame.assign(on=frame.on.astype(float), wait=[1, 2] * 6)
    np.testing.assert_allclose(model.predict_proba(as_numbers), expected)
    assert model.predict([True, pd.NA, 2]) == 1


def test_a_mask_of_categorical_columns():
    model = mllabs.NaiveBayes(categorical=[False, True]).fit([[1, 5], [2, 7]], [0, 1])
    assert [field.kind for field in model.encoder_.schema.fields] == ["numeric", "categorical"]


def test_a_refused_refit_keeps_the_model_and_new_settings_drop_caches(numbers):
    X, y = numbers
    model = mllabs.NearestNeighbors().fit(X, y)
    for labels in y[:5], ["a", np.nan] * 45:
        with pytest.raises(mllabs.DataError):
            model.fit(X, labels)
    assert model.score(X, y) == 1 and model.set_params(k=5).neighbors(X)[0].shape == (90, 5)


def test_held_out_rows_do_not_decide_between_text_and_categories():
    training = ["red car now", "blue car now"] * 5
    for held in ["red car now"] * 12, [f"yet more words of kind {'x' * n}" for n in range(12)]:
        table = table_of_frame(pd.DataFrame({"t": training + held}))
        model = mllabs.NaiveBayes().fit(table[:10], [0, 1] * 5)
        assert model.encoder_.schema.fields[0].values == ["blue car now", "red car now"]


def test_overlapping_fits_give_blas_its_threads_back():
    before, first, second = threadpool_info(), one_blas_thread(), one_blas_thread()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert threadpool_info() == before


def test_polars_and_pyarrow_agree_with_pandas(model):
    cells = {
        "code": ["1", "2", None, "7", "7", "1"] * 4,
        "size": [1.5, None, 2, 8, 9, 7] * 4,
        "word": ["a", " ", "a ", None, "b", "b"] * 4,
        "on": [True, None, False, False, True, True] * 4,
    }
    y, frame = list("pppqqq") * 4, pl.DataFrame(cells).cast({"code": pl.Categorical})
    plain = pd.DataFrame(cells | {"word": ["a", None, "a", None, "b", "b"] * 4}).astype(
        {"code": "category"}
    )
    expected = clone(model).fit(plain, y).predict_proba(plain)
    for X, labels in (frame, pl.Series(y)), (frame.to_arrow(), pa.array(y).dictionary_encode()):
        np.testing.assert_allclose(model.fit(X, labels).predict_proba(X), expected)
        assert model.classes_.tolist() == ["p", "q"]


def test_a_blank_cell_of_a_frame_is_missing(model):
    path = ROOT / "tests" / "cases" / "files" / "blank_cell.csv"
    frame, (X, y) = pd.read_csv(path), mllabs.readCSV(path)
    expected = clone(model).fit(X, y).predict_proba(X)
    np.testing.assert_allclose(
        model.fit(frame[["charge"]], frame.churn).predict_proba(frame), expected
    )


def test_these_are_all_the_classifiers():
    classifiers = {name for name in ESTIMATORS if hasattr(estimator_class(name), "train")}
    assert {type(model).__name__ for model in MODELS} == classifiers


def test_a_setting_takes_effect_after_a_prediction():
    model = mllabs.NearestNeighbors().fit([[0], [3], [4]], ["a", "b", "b"])
    assert model.predict([1]) == "a"
    model.k = 3
    assert model.predict([1]) == "b"
    model = mllabs.MultinomialNaiveBayes().fit([[3, 0], [0, 3]], [0, 1])
    assert model.predict_proba([1, 0])[0] == pytest.approx([4 / 5, 1 / 5])
    model.smoothing = 3
    assert model.predict_proba([1, 0])[0] == pytest.approx([6 / 9, 3 / 9])
    model.smoothing = -1
    with pytest.raises(mllabs.UsageError, match="smoothing"):
        model.predict([1, 0])


def test_sliced_labels_have_only_their_own_classes(model):
    X, y = mllabs.readCSV(IRIS)
    for rows in slice(50, None), y != "setosa":
        assert model.fit(X[rows], y[rows]).classes_.tolist() == ["versicolor", "virginica"]


def test_a_tie_follows_the_header_though_classes_are_sorted():
    X, y = mllabs.readARFF(
        write("t.arff", "@attribute x {u}\n@attribute y {z,a}\n@data\nu,a\nu,z\n")
    )
    for model in mllabs.NaiveBayes().fit(X, y), mllabs.NearestNeighbors().fit(X, y):
        mllabs.save_model(model, "m")
        assert model.classes_.tolist() == ["a", "z"]
        assert model.predict(["u"]) == mllabs.load_model("m").predict(["u"]) == "z"
