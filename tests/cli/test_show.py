"""mllabs show, and the weights in Python."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import mllabs as package
from helpers import ROOT, blobs, write
from mllabs.cli.catalog import MODELS
from mllabs.models.softmax import softmax


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize(
    "model",
    [
        package.RegularizedLogistic(scale=True),
        package.LogisticRegression(max_epochs=5),
        package.SoftmaxRegression(epochs=5, scale=True),
        package.MultinomialNaiveBayes(),
    ],
    ids=lambda model: type(model).__name__,
)
def test_the_weights_give_the_models_probabilities(model, classes):
    X, y = blobs(60, classes=classes)
    X = abs(X) * [1, 100, 0.01, 0] + 3
    scores = X @ model.fit(X, y).coef_.T + model.intercept_
    scores = np.pad(scores, [(0, 0), (classes - scores.shape[1], 0)])
    np.testing.assert_allclose(softmax(scores), model.predict_proba(X), atol=1e-9)
    assert model.coef_.shape == (1 if classes == 2 else 3, 4)


def test_the_weights_of_categories_by_hand():
    X, y = [["sun"], ["sun"], ["rain"]], ["no", "no", "yes"]
    model = package.NaiveBayes().fit(X, y)
    assert model.feature_names_ == ["column1=rain", "column1=sun"]
    np.testing.assert_allclose(np.exp(model.coef_), [[(2 / 3) / (1 / 4), (1 / 3) / (3 / 4)]])
    np.testing.assert_allclose(np.exp(model.intercept_), [2 / 3])
    coins = package.BernoulliNaiveBayes().fit([[1], [1], [0]], y)
    np.testing.assert_allclose(np.exp(coins.coef_), [[(1 / 2) / 3]])


def test_models_without_weights_say_so():
    X, y = blobs(30)
    for model in (
        package.NaiveBayes().fit(X, y),
        package.NearestNeighbors().fit(X, y),
        package.RegularizedLogistic(),
    ):
        assert not hasattr(model, "coef_") and not hasattr(model, "intercept_")


def test_weights_are_in_the_files_units(mllabs):
    X, y = blobs(200, 2, 2, spread=0.5)
    X = X * [1000, 0.01]
    pd.DataFrame({"grams": X[:, 0], "km": X[:, 1], "y": y}).to_csv("t.csv", index=False)
    mllabs("train", "logistic", "t.csv", "--set", "l2=0", "-o", "m").ok()
    found = {
        f["feature"]: f["weight"] for f in mllabs("show", "m", "--json").json["per_class"]["1"]
    }
    peer = LogisticRegression(alpha=1e-12, tol=1e-10).fit(X / [1000, 0.01], y)
    np.testing.assert_allclose(
        [found["grams"], found["km"]], peer.coef_[0] / [1000, 0.01], rtol=1e-3
    )


@pytest.mark.parametrize("name", MODELS)
def test_the_telling_column_category_and_word_come_first(mllabs, name):
    rng, y = np.random.default_rng(0), np.arange(300) % 2

    def mostly(a, b):
        return np.where((y == 1) ^ (rng.random(300) < 0.1), a, b)

    filler = [" ".join(rng.choice(["the", "a", "it", "so", "was"], 4)) for _ in y]
    telling = {
        "size": {"size": abs(rng.normal(3 + 4 * y)), "noise": 1 + rng.random(300)},
        "colour=red": {"colour": mostly("red", "blue"), "noise": rng.choice(["u", "v"], 300)},
        "note:superb": {"note": pd.Series(filler) + " " + mostly("superb", "dire")},
    }
    for feature, columns in telling.items():
        pd.DataFrame(columns | {"y": np.array(["bad", "good"])[y]}).to_csv("t.csv", index=False)
        mllabs("train", name, "t.csv", "-o", "m").ok()
        found = mllabs("show", "m", "--json", "--top", 2).ok().json["per_class"]["good"]
        assert any(f["feature"].startswith(feature) and f["weight"] > 0 for f in found), found
        assert feature in mllabs("show", "m").out


def test_a_bend_is_shown(mllabs):
    x = np.random.default_rng(0).uniform(0, 100, 400)
    pd.DataFrame({"age": x, "y": np.where(abs(x - 50) < 20, "in", "out")}).to_csv(
        "t.csv", index=False
    )
    mllabs("train", "auto", "t.csv", "-o", "m").ok()
    curve = mllabs("show", "m", "--json").json["per_class"]["in"][0]["curve"]
    assert 30 < max(curve, key=lambda point: point[1])[0] < 70 and "near" in mllabs("show", "m").out
    assert "far from" in mllabs("show", "m").out


@pytest.mark.parametrize(
    "path", sorted((ROOT / "tests" / "fixtures").rglob("*.model")), ids=lambda p: p.stem
)
def test_every_stored_model_can_be_shown(mllabs, path):
    assert (
        mllabs("show", path, "--json").ok().json["per_class"] and "for " in mllabs("show", path).out
    )


def test_a_picture_and_odd_models(mllabs):
    for text, options in ("c,y\np,$a^$\nq,b\n", ["--set", "smoothing=0"]), ("x,y\n1,a\n1,a\n", []):
        mllabs("train", "nb", write("t.csv", text), "-o", "m", *options).ok()
        assert mllabs("show", "m", "--plot", "--json").ok().json["label"] == "y"
        assert Path("output/show/m.png").read_bytes().startswith(b"\x89PNG")


def test_an_outlier_does_not_flatten_a_slope():
    rng = np.random.default_rng(0)
    age = rng.uniform(20, 80, (600, 1))
    y, age[0] = age[:, 0] + rng.logistic(0, 4, 600) > 50, 99999
    assert 0.1 < package.AutoClassifier().fit(age, y).coef_[0, 0] < 0.4  # it is 1 / 4


def test_what_training_never_had_is_not_shown(mllabs):
    header = "@attribute c {u,v,never}\n@attribute k {same}\n@attribute y {p,q,none}\n@data\n"
    write("t.arff", header + "u,same,p\n" * 9 + "v,same,q\n" * 2)
    for name in "nb", "multinomial", "bernoulli":
        mllabs("train", name, "t.arff", "-o", "m").ok()
        found = mllabs("show", "m", "--json").json["per_class"]
        assert {k: [f["feature"] for f in found[k]] for k in found} == {"p": ["c=u"], "q": ["c=v"]}


def test_a_category_of_a_rare_class_speaks_for_it(mllabs):
    rng = np.random.default_rng(0)
    plans, words = rng.integers(3, size=1500), rng.integers(40, size=(1500, 5))
    leaves = rng.random(1500) < np.array([0.2, 0.04, 0.04])[plans]
    remarks = (" ".join(f"w{'abcdefgh'[w % 8]}{'pqrst'[w // 8]}" for w in row) for row in words)
    rows = (
        f"{'abc'[p]},{text},{['no', 'yes'][int(y)]}"
        for p, text, y in zip(plans, remarks, leaves, strict=True)
    )
    write("t.csv", "\n".join(["plan,remark,label", *rows]))
    mllabs("train", "auto", "t.csv", "-o", "m").ok()
    found = mllabs("show", "m", "--json", "--top", "9999").json["per_class"]
    plans = {
        name: {f["feature"] for f in own if f["kind"] == "category"} for name, own in found.items()
    }
    weights = {f["feature"]: f["weight"] for own in found.values() for f in own}
    assert weights["plan=a"] == pytest.approx(weights["plan=b"] + weights["plan=c"])
    assert plans == {"yes": {"plan=a"}, "no": {"plan=b", "plan=c"}}
