"""cluster with a range of k, and what it says of the clusters."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics
from sklearn.mixture import GaussianMixture

from helpers import IRIS, blobs, lines, write, written_files
from mllabs.evaluation.cluster_quality import Silhouettes, adjusted_rand


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 3), st.integers(-5, 5)), max_size=20))
def test_the_measures_are_scikit_learns(rows):
    first, second, x = np.array([(0, 0, 0), (0, 1, 2), (1, 1, 3), *rows]).T
    assert adjusted_rand(first, second) == pytest.approx(metrics.adjusted_rand_score(first, second))
    points = np.column_stack([x, second * 1.0])
    expected = metrics.silhouette_score(points, first)
    assert Silhouettes(points).mean(first) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(("method", "criterion"), [("kmeans", "silhouette"), ("gmm", "BIC")])
def test_the_true_k_is_chosen(mllabs, method, criterion):
    X, y = blobs(400, width=3, classes=4, seed=3, spread=12)
    pd.DataFrame(X).add_prefix("x").assign(y=np.array(list("abcd"))[y]).to_csv("t.csv", index=False)
    call = "cluster", method, "t.csv", "--no-scale", "-k"
    result = mllabs(*call, "1-6", "--json", "-o", "c", "--plot").ok().json
    assert (result["k"], result["adjusted_rand"], len(set(lines("c")))) == (4, 1, 4)
    assert [each["k"] for each in result["choices"]] == [1, 2, 3, 4, 5, 6]
    assert result["labels"] == mllabs(*call, 4, "--json").json["labels"]
    assert f"The best by {criterion} is k = 4." in mllabs(*call, "2-5").out
    assert sum(content.startswith(b"\x89PNG") for content in written_files().values()) == 2
    if method == "gmm":
        assert result["bic"] == pytest.approx(
            GaussianMixture(4, random_state=0).fit(X).bic(X), rel=1e-5
        )


@pytest.mark.parametrize("k", ["3-2", "0-2", "2-", "2-999", "a"])
def test_a_wrong_range(mllabs, k):
    mllabs("cluster", "kmeans", IRIS, "-k", k).refused(2)


def test_centres_show_categories_and_words(mllabs):
    kinds = "9,blue,the deep salt sea", "1,red,the ripe sweet fruit"
    rows = [f"{kinds[n % 2]} number {'x' * (n + 1)},{n % 2}" for n in range(20)]
    write("t.csv", "\n".join(["size,colour,note,y", *rows]))
    result = mllabs("cluster", "kmeans", "t.csv", "-k", 2, "--label", "y", "--json").json
    red = result["labels"][1] - 1
    assert result["categories"]["colour"][red] == {"value": "red", "share": 1}
    assert result["words"][red][:3] == ["fruit", "ripe", "sweet"]
    assert "red (100%)" in mllabs("cluster", "kmeans", "t.csv", "-k", 2).out


def test_columns_that_are_left_off_are_counted(mllabs):
    pd.DataFrame(blobs(20, width=15)[0]).add_prefix("x").to_csv("t.csv", index=False)
    assert "left off here: 3 more" in mllabs("cluster", "kmeans", "t.csv", "-k", 2).out


def test_a_range_stops_where_the_points_run_out(mllabs):
    write("t.csv", "x\n1\n2\n8\n9\n")
    outcome = mllabs("cluster", "kmeans", "t.csv", "-k", "2-9", "--json", "--plot").ok()
    assert [each["k"] for each in outcome.json["choices"]] == [2, 3, 4] and "stopped" in outcome.err
