"""The three Naive Bayes models, against hand calculation and scikit-learn."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from sklearn import naive_bayes as peers

from helpers import blobs, write
from mllabs import BernoulliNaiveBayes, MultinomialNaiveBayes, NaiveBayes, readARFF
from mllabs.models.categorical import best_class

cell = st.sampled_from(["a", "b", "c", None])


@given(
    st.lists(st.tuples(cell, cell, st.integers(0, 2)), min_size=1, max_size=12),
    st.tuples(cell, cell),
)
def test_categorical_posteriors_are_the_labs_fractions(rows, query):
    header = (
        "@relation r\n@attribute p {a,b,c}\n@attribute q {c,b,a,d}\n@attribute y {2,0,1}\n@data\n"
    )
    path = write("t.arff", header + "".join(f"{p or '?'},{q or '?'},{y}\n" for p, q, y in rows))
    joint = []
    for label in 2, 0, 1:
        own = [row for row in rows if row[2] == label]
        score = Fraction(len(own) + 1, len(rows) + 3)
        for j, values in enumerate((3, 4)):
            if query[j]:
                seen = [row[j] for row in own if row[j]]
                score *= Fraction(seen.count(query[j]) + 1, len(seen) + values)
        joint.append(score)
    model = NaiveBayes().train(*readARFF(path))
    assert model.predict_proba(list(query))[0] == pytest.approx(
        [float(joint[place] / sum(joint)) for place in (1, 2, 0)]  # sorted, as classes_ is
    )
    assert model.predict(list(query)) == (2, 0, 1)[joint.index(max(joint))]
    assert model.category_counts_.dtype.kind == "i"


@pytest.mark.parametrize("rows", [300, 150_000])
def test_gaussian_and_categorical_agree_with_scikit_learn(rows):
    X, y = blobs(rows)
    peer = peers.GaussianNB(var_smoothing=0).fit(X, y)
    np.testing.assert_allclose(
        NaiveBayes().fit(X, y).predict_proba(X), peer.predict_proba(X), atol=1e-9
    )
    codes = (X - X.mean(axis=0) + 1.5).clip(0, 2).astype(int)
    expected = peers.CategoricalNB().fit(codes, y).predict_proba(codes)
    for form in codes, codes.astype(np.uint8), codes - 7, codes / 2:
        np.testing.assert_allclose(
            NaiveBayes(categorical=True).fit(form, y).predict_proba(form), expected, atol=1e-9
        )


@pytest.mark.parametrize(
    ("ours", "peer"),
    [(MultinomialNaiveBayes, peers.MultinomialNB), (BernoulliNaiveBayes, peers.BernoulliNB)],
)
@pytest.mark.parametrize("form", [np.asarray, sparse.csr_matrix, sparse.coo_array])
@pytest.mark.parametrize(("rows", "classes", "smoothing"), [(200, 3, 1e-3), (40_000, 70, 2)])
def test_word_models_agree_with_scikit_learn(ours, peer, form, rows, classes, smoothing):
    rng = np.random.default_rng(0)
    X, y = rng.poisson(0.7, (rows, 60)), rng.integers(classes, size=rows)
    found = ours().fit(form(X), y).with_smoothing(smoothing).predict_log_proba(form(X))
    np.testing.assert_allclose(
        found, peer(alpha=smoothing).fit(X, y).predict_log_proba(X), atol=1e-9
    )


def test_scores_that_are_equal_on_paper_tie():
    assert best_class(np.array([[0.3, 0.1 + 0.2], [0.3, 0.4]])).tolist() == [0, 1]


def test_missing_numbers_are_skipped():
    X = np.array([[1, 5], [3, np.nan], [np.nan, 7], [10, 1], [14, 3]])
    model = NaiveBayes().fit(X, [0, 0, 0, 1, 1])
    assert model.means_.tolist() == [[2, 6], [12, 2]] and model.variances_.tolist() == [
        [1, 1],
        [4, 1],
    ]
    assert model.predict_proba([np.nan, np.nan])[0] == pytest.approx([4 / 7, 3 / 7])


def test_an_unseen_category_counts_as_missing():
    model = NaiveBayes().fit([["a", "x"], ["a", "y"], ["b", "y"]], [0, 0, 1])
    assert model.predict_proba(["new", "y"]).tolist() == model.predict_proba([None, "y"]).tolist()
    codes = NaiveBayes(categorical=True).fit([[0, 0], [0, 4], [4, 4]], [0, 0, 1])
    for unseen in 2, 9, -3, np.nan:
        assert codes.predict_proba([unseen, 4]) == pytest.approx(model.predict_proba([None, "y"]))


@pytest.mark.parametrize("extra", ["constant", "huge noise", "empty", "offset"])
def test_one_column_does_not_wash_out_the_others(extra):
    X, y = blobs(3000, spread=0.7)
    noise = np.random.default_rng(1).normal(size=len(y))
    column = {
        "constant": 0 * noise + 0.1,
        "huge noise": 1e7 * noise,
        "empty": noise * np.nan,
        "offset": noise + 1e12,
    }[extra]
    wider = np.column_stack([X, column])
    same = NaiveBayes().fit(wider, y).predict(wider) == NaiveBayes().fit(X, y).predict(X)
    assert same.mean() >= (0.98 if extra in ("huge noise", "offset") else 1)


def test_a_distant_class_does_not_blur_two_near_ones():
    X = np.array([[0], [1], [4], [5], [1e9], [1e9 + 1]])
    assert NaiveBayes().fit(X, [0, 0, 1, 1, 2, 2]).predict([[2.4], [2.6], [1e9]]).tolist() == [
        0,
        1,
        2,
    ]


@pytest.mark.parametrize(
    "model", [NaiveBayes(0, categorical=True), MultinomialNaiveBayes(0), BernoulliNaiveBayes(0)]
)
def test_no_smoothing_and_impossible_rows(model):
    model.fit([[1, 0, 0], [0, 1, 0]], ["a", "b"])
    assert model.predict_proba([[1, 0, 0], [1, 1, 0], [0, 1, 1]]).tolist() == [
        [1, 0],
        [0.5, 0.5],
        [0, 1],
    ]
    assert model.predict([1, 1, 0]) == "a"


def test_the_class_with_fewer_impossible_words_wins():
    model = MultinomialNaiveBayes(0).fit([[1, 0], [0, 1]], [0, 1])
    assert model.predict([[2, 3], [3, 2]]).tolist() == [1, 0]


def test_a_class_that_is_constant_in_a_column_gets_no_spike():
    X = np.array([[5, 5, 5, 5, 3, 5, 5, 7], [0, 2, 0, 2, 10, 12, 10, 12]]).T
    model = NaiveBayes().fit(X, [0] * 4 + [1] * 4)
    assert model.variances_.tolist() == [[1, 1], [2, 1]]  # the first is pooled: (0 + 2) / 2
    assert model.predict([[5, 11], [5.5, 1]]).tolist() == [1, 0]
