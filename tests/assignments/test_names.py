"""The handouts' names."""

import subprocess
import sys

import autograd.numpy as anp
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from PIL import Image
from sklearn import metrics

from helpers import ROOT, blobs, environment, load_json, read_enron
from mllabs import DataError, Note
from mllabs import assignments as names

HAM = "Dear " * 8 + "Friend " * 5 + "Lunch " * 3 + "Money"
SPAM = "Dear Dear Friend " + "Money " * 4


def test_every_name_loads():
    assert all(callable(getattr(names, name)) for name in dir(names))


@pytest.mark.parametrize(
    ("alpha", "ham", "spam", "lunch"),
    [
        (0, [8 / 17, 5 / 17, 3 / 17, 1 / 17], [2 / 7, 1 / 7, 0, 4 / 7], "ham"),
        (1, [9 / 21, 6 / 21, 4 / 21, 2 / 21], [3 / 11, 2 / 11, 1 / 11, 5 / 11], "spam"),
    ],
)
def test_dear_friend_lunch_money(alpha, ham, spam, lunch):
    words, labels = (HAM + " " + SPAM).split(), ["ham"] * 17 + ["spam"] * 7
    priors, likelihood = (
        names.calculate_prior_probabilities(labels),
        names.calculate_likelihood(words, labels, alpha),
    )
    assert priors == {"ham": 17 / 24, "spam": 7 / 24}
    assert [list(likelihood[label].values()) for label in priors] == [
        pytest.approx(ham),
        pytest.approx(spam),
    ]
    by_hand = {
        label: {word.title(): p for word, p in row.items()} for label, row in likelihood.items()
    }
    assert names.predict("Money Money Money Money", priors, by_hand) == "spam"
    assert names.predict("Money Money Money Money", priors, likelihood) == "spam"
    assert names.predict("Lunch Money Money Money Money", priors, likelihood) == lunch
    assert (
        names.predict("", priors, likelihood)
        == names.predict("unheard of", priors, likelihood)
        == "ham"
    )


def test_confusion_matrix_has_spam_first():
    actual, predicted = (
        ["spam"] * 3 + ["ham"] * 7,
        ["spam", "ham", "ham"] + ["spam"] * 3 + ["ham"] * 4,
    )
    assert names.compute_confusion_matrix(actual, predicted).tolist() == [[1, 2], [3, 4]]


def test_posteriors_are_not_normalised():
    X, y = [[3, 1], [0, 2]], [0, 1]
    multinomial, bernoulli = names.Multinomial_NB(), names.Bernoulli_NB(alpha=1)
    multinomial.fit(X, y)
    bernoulli.fit(X, y)
    assert multinomial.predict_proba([[1, 1]])[0] == pytest.approx(
        [4 / 6 * 2 / 6 / 2, 1 / 4 * 3 / 4 / 2]
    )
    assert bernoulli.predict_log_proba([[0, 5]])[0] == pytest.approx(np.log([1 / 9, 2 / 9]))
    assert multinomial.predict(X).shape == (2,)


def test_softmax_names():
    X, y = blobs(60)
    model = names.Softmax_Regression()
    model.fit(X, y, learning_rate=0.1, epochs=50, regularizer="l2", lambd=0.01)
    probabilities = names.softmax(np.column_stack([np.ones(60), X]) @ model.Theta)
    assert model.Theta.shape == (5, 3) and (probabilities.argmax(axis=1) == model.predict(X)).all()
    assert names.cross_entropy_loss(names.one_hot_labels(y), probabilities) == pytest.approx(
        metrics.log_loss(y, probabilities)
    )
    model.Theta = -model.Theta
    assert (probabilities.argmin(axis=1) == model.predict(X)).all()


def test_partition_and_kfold():
    X, y = blobs(100, classes=2)
    X_train, X_test, _, y_test = names.partition(X, y, 0.2)
    assert np.bincount(y_test).tolist() == [10, 10] and sorted(
        [*X_train[:, 0], *X_test[:, 0]]
    ) == sorted(X[:, 0])
    results = [
        names.kFold(5, abs(X), y, names.Multinomial_NB, {"alpha": 2}, f)
        for f in ("f1", lambda *pair: 1 - metrics.f1_score(*pair))
    ]
    assert results[0]["errors"] == pytest.approx(results[1]["errors"])
    result = names.kFold(5, X, y, names.Softmax_Regression(), {"epochs": 30})
    assert result["average_error"] == pytest.approx(np.mean(result["predicted_labels"] != y))


def test_enron_names_give_the_labs_numbers(mllabs, samples):
    folder = samples / "mail"
    vocabulary = names.load_vocab(folder / "ind_to_vocab.txt")
    X, Y = names.load_docs(folder / "train_features.txt", folder / "train_labels.txt")
    assert read_enron(folder, "train") == (X, Y)
    test, labels = read_enron(folder, "sampled_test")
    for file, alphas in ("nb1.json", []), ("nb2.json", [1e-4]):
        mllabs("lab", "spam", "mail", *alphas).ok()
        priors, words = (names.nb_train_smoothing if alphas else names.nb_train)(
            X, Y, len(vocabulary), 2, *alphas
        )
        assert (priors.shape, words.shape) == ((2, 1), (2, len(vocabulary)))
        assert 100 * np.mean(
            np.equal(names.nb_predict(test, priors, words), labels)
        ) == pytest.approx(load_json(file)[2])
    assert names.nb_predict([[], [(0, 1), (1, 1)], [(0, 1)]], [[0.5], [0.5]], [[1, 0], [0, 1]]) == [
        1,
        1,
        0,
    ]


def test_clustering_names_give_the_labs_numbers(mllabs, samples):
    X = load_json(ROOT / "input" / "hw4_blob.json")
    mllabs("lab", "kmeans").ok()
    mllabs("lab", "gmm").ok()
    centers, clusters = names.kmeans_clustering(X, 3)
    assert (centers, clusters[2]) == (
        load_json("kmeans.json")["mu"]["blob_K=3"],
        load_json("kmeans.json")["clusters"]["blob_K=3"]["2"],
    )
    assert names.gmm_clustering(X, 3) == tuple(
        load_json("gmm.json")[part]["0"] for part in ("mu", "cov")
    )


def test_primer():
    a, b = np.zeros((3, 5)), np.zeros((5, 2))
    assert names.is_valid_matrix_multiplication(
        [a, b, b.T]
    ) and not names.is_valid_matrix_multiplication([b, a])
    assert (
        names.mean_squared_error(np.array([1, 200], np.uint8), np.array([3, 0], np.uint8)) == 20_002
    )
    for step in names.looped_gradient_descent_step, names.vectorized_gradient_descent_step:
        assert step([1, 2], [2, -2], 0.25).tolist() == [0.5, 2.5]
    assert names.test_gradient_descent_step(5, 10)


@pytest.mark.parametrize("x", [0.5, 1, 2.7, 5])
def test_derivatives_by_finite_differences(x):
    numeric = (names.f(x + 1e-6) - names.f(x - 1e-6)) / 2e-6
    assert [names.df_manual(x), names.df_autograd(x)] == pytest.approx([numeric] * 2, rel=1e-7)


def test_gradient_descent_on_any_function():
    def bowl(w):
        return anp.sum((w - anp.array([3, -1])) ** 2)

    assert names.gradient_descent(bowl, [0, 0], 0.1, 1e-9, 500) == pytest.approx([3, -1])
    with pytest.warns(Note, match="did not converge"):
        names.gradient_descent(bowl, [0, 0], 1e-3, 1e-9, 5)
    with pytest.raises(DataError, match="diverged"):
        names.gradient_descent(bowl, [0, 0], 100, 1e-9, 500)
    with Image.open(names.animate_descent(bowl, [0, 0], 0.3)) as animation:
        assert animation.n_frames > 5


@pytest.mark.parametrize(
    "function", [metrics.f1_score, metrics.accuracy_score, metrics.zero_one_loss]
)
def test_kfold_ranks_the_better_model_first_by_a_score_or_an_error(function):
    y = (np.arange(90) % 3 == 0).astype(int)
    X = np.random.default_rng(0).poisson(0.2 + 2 * np.eye(2)[y])
    good, bad = (
        names.kFold(5, X, y, names.Multinomial_NB, {"alpha": a}, function) for a in (1, 1e9)
    )
    assert good["average_error"] < 0.25 < bad["average_error"]
    assert bad["average_error"] == pytest.approx(1 if function is metrics.f1_score else 1 / 3)


@pytest.mark.parametrize("form", [list, tuple, np.array, lambda texts: [t.split() for t in texts]])
def test_several_messages_get_a_label_each(form):
    labels = ["ham", "spam"]
    model = (
        names.calculate_prior_probabilities(labels),
        names.calculate_likelihood([HAM, SPAM], labels),
    )
    assert names.predict(form(["Lunch Friend", "Money Money", "Money"]), *model) == [
        *labels,
        "spam",
    ]
    assert names.predict(["Money", "Money", "Dear"], *model) == "spam"


@pytest.mark.parametrize("form", [list, set, np.array, iter])
def test_tokens_in_any_form_are_one_message(form):
    texts, labels = ["free prize now", "see you soon"], ["spam", "ham"]
    model = names.calculate_prior_probabilities(labels), names.calculate_likelihood(texts, labels)
    assert names.predict(form(["free", "", "prize\n"]), *model) == "spam"


@pytest.mark.parametrize("form", [pd.DataFrame, pl.DataFrame, pa.table])
def test_partition_and_kfold_take_any_table(form):
    X, y = form({"x": [1.0, 9, 2, 8] * 5}), [0, 1] * 10
    _, held, _, labels = names.partition(X, y, 0.5)
    assert (np.array(held["x"]) > 5).tolist() == labels.tolist()
    assert names.kFold(2, X, y, names.NaiveBayes)["average_error"] == 0


def test_the_names_load_nothing_heavy_until_they_are_used():
    program = "import sys, mllabs.assignments; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], env=environment(), text=True)
    assert not {"scipy", "sklearn", "numba", "matplotlib", "pyarrow"} & set(loaded.split())
