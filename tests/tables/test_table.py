import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import IRIS, write
from mllabs import NaiveBayes, readCSV

place = st.integers(-3, 2)
parts = st.one_of(
    place,
    st.slices(3),
    st.lists(place, min_size=2, max_size=2),
    st.lists(st.booleans(), min_size=3, max_size=3).filter(lambda mask: sum(mask) == 2),
)


@given(parts, parts)
def test_a_table_is_indexed_as_its_matrix_is(rows, columns):
    X, _ = readCSV(write("t.csv", "a,b,c,y\n1,p,2,u\n3,q,4,v\n5,p,6,u\n"))
    expected = np.array([[1, "p", 2], [3, "q", 4], [5, "p", 6]], object)[rows, columns]
    assert np.shape(X[rows, columns]) == np.shape(expected)
    assert (
        np.ravel(np.array(X[rows, columns], object)).tolist()
        == np.ravel(np.array(expected, object)).tolist()
    )


def test_a_model_of_two_columns_has_two():
    X, y = readCSV(IRIS)
    plain = np.asarray(X)[:, :2]
    expected = NaiveBayes().fit(plain, y).predict_proba(plain)
    for two in X[:, :2], X[..., :2], X[:, ["sepal_length", "sepal_width"]]:
        np.testing.assert_allclose(NaiveBayes().fit(two, y).predict_proba(two), expected)
    assert X[50:][0, 1] == X[50, "sepal_width"] == 3.2
    with pytest.raises(IndexError):
        X[0, 4]


def test_a_mask_of_cells():
    X, _ = readCSV(write("t.csv", "a,b,y\n1,7,p\n9,2,q\n"))
    assert X[np.asarray(X) > 5].tolist() == [7, 9]
