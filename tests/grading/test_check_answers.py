"""The checker's right answers, against scikit-learn and plain descents."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.special import expit
from sklearn.naive_bayes import BernoulliNB, CategoricalNB

from mllabs.grading.checks import lr, nb
from mllabs.grading.child.wire import decode, encode
from mllabs.grading.mistakes import news
from mllabs.grading.programs.literals import literal

seeds = st.integers(0, 2**32)


@given(seeds)
@settings(max_examples=10)
def test_naive_bayes_labels(seed):
    check = nb.NaiveBayesScript(None, {})
    for case in check.cases(np.random.default_rng(seed)):
        prior = (np.bincount(case["y"]) + 1) / (len(case["y"]) + case["y"].max() + 1)
        oracle = CategoricalNB(class_prior=prior, min_categories=case["sizes"])
        labels = oracle.fit(case["X"], case["y"]).predict(case["test"])
        assert check.accepts(case, {}, list(map(str, labels)))
        assert check.allowed(case, {}).sum(axis=1).mean() < 1.2  # few rows are ties


@given(seeds)
def test_bernoulli_scores(seed):
    rng = np.random.default_rng(seed)
    X, y, test = rng.integers(2, size=(9, 5)), np.arange(9) % 4, rng.integers(2, size=(6, 5))
    expected = BernoulliNB().fit(X, y).predict_joint_log_proba(test)
    assert np.allclose(news.Recipe().scores(X * 1.0, y, test * 1.0) - np.log(9), expected)


@pytest.mark.parametrize("seed", range(3))
def test_every_right_descent_is_accepted(seed):
    rng, check = np.random.default_rng(seed), lr.LogisticScript(None, {})
    for case in check.cases(rng):
        X, test = (np.c_[case[part], np.ones(len(case[part]))] for part in ("X", "test"))
        for cap, tolerance, shuffles in (10, 0, True), (300, 1e-6, False), (200, 0.1, True):
            b, order, previous = np.zeros(X.shape[1]), np.arange(len(X)), np.inf
            for _ in range(cap):
                for i in rng.permutation(order) if shuffles else order:
                    b -= case["alpha"] * (expit(X[i] @ b) - case["y"][i]) * X[i]
                cost = np.logaddexp(0, (1 - 2 * case["y"]) * (X @ b)).sum()
                if abs(previous - cost) < tolerance:
                    break
                previous = cost
            assert check.accepts(case, {"scaling": lr.RAW}, [str(int(z > 0)) for z in test @ b])


plain = st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text()


@given(st.recursive(plain, lambda s: st.lists(s) | st.tuples(s) | st.dictionaries(plain, s)))
def test_values_cross_both_ways_unchanged(value):
    assert json.loads(json.dumps(encode(value)), object_hook=decode) == value
    assert eval(literal(value)) == value
