"""The handouts' own spellings, and the pictures that they ask for."""

import autograd.numpy as anp
import numpy as np
import pytest
from PIL import Image
from sklearn import metrics

from helpers import blobs
from mllabs import DataError, NaiveBayes, UsageError
from mllabs import assignments as lab
from mllabs.evaluation.summary import telling_words


def test_keywords_of_predict():
    X, y = blobs()
    model = NaiveBayes().train(X=X, y=y)
    assert model.predict(x_new=X[1]) == model.predictAll(Xnew=X)[1] == model.predict(X=X)[1]


def test_the_two_steps_of_kmeans_by_hand():
    clusters = lab.cluster_points([[0, 0], [2, 0], [9, 9]], mu := [[0, 1], [8, 8], [50, 50]])
    assert lab.reevaluate_centers(mu, clusters) == [[1, 0], [9, 9], [50, 50]]


def test_measures_equal_scikit_learns():
    rng = np.random.default_rng(0)
    actual, scores = rng.integers(2, size=200), rng.integers(20, size=200)
    predicted = 1 * (scores > 8)
    for ours, theirs in (
        ("precision", "precision_score"),
        ("recall", "recall_score"),
        ("f1_score", "f1_score"),
        ("accuracy", "accuracy_score"),
    ):
        assert getattr(lab, ours)(actual, predicted) == pytest.approx(
            getattr(metrics, theirs)(actual, predicted)
        )
    assert lab.roc_auc(actual, scores) == pytest.approx(metrics.roc_auc_score(actual, scores))
    np.testing.assert_allclose(
        lab.roc_curve(actual, scores),
        metrics.roc_curve(actual, scores, drop_intermediate=False)[:2],
    )
    with pytest.raises(DataError, match="both positive and negative"):
        lab.roc_auc(["a", "b"], [1, 2])


def test_words_are_counted_over_the_training_vocabulary():
    training, test, words = lab.count_words(["the cats won", "a cat"], ["cats run"], "stem")
    assert (words, training.toarray().tolist(), test.toarray().tolist()) == (
        ["cat", "won"],
        [[1, 1], [1, 0]],
        [[1, 0]],
    )


def test_a_cloud_has_only_words_that_mark_its_class():
    texts = ["see you today &lt;#&gt;", "see the bus today", "free prize today", "free cash today"]
    assert telling_words(texts, np.array([1, 1, 0, 0]) == 1) == {"bus": 1, "see": 2}


def test_the_curve_after_a_plain_fit():
    (model := lab.Softmax_Regression()).fit(*blobs(), epochs=3)
    with pytest.raises(UsageError, match="early_stopping=True"):
        model.early_stopping_curve()


def test_a_diverging_rate_leaves_the_other_panel_as_it_was():
    def second_panel(rates):
        with Image.open(lab.animate_descent(lambda w: anp.sum(w**4), [2.0], rates)) as gif:
            gif.seek(gif.n_frames - 1)
            pixels = np.asarray(gif.convert("RGB"), int)[:, gif.width // 2 + 40 :]
        return np.ptp(np.flatnonzero((pixels[..., 2] > pixels[..., 0] + 60).any(axis=0)))

    # That is how wide the blue path is drawn.
    assert second_panel([1, 0.01]) == pytest.approx(second_panel([0.02, 0.01]), rel=0.25)
