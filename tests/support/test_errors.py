import pickle
import warnings

import pytest
from sklearn.model_selection import cross_validate

from helpers import write
from mllabs import DataError, NaiveBayes, readCSV

FAULTS = {
    "--encoding": b"x,y\n1,\xe9\n2,b\n",
    "--type": b"x,y\n1,a\n2,b\n3,a\nfour,b\n",
    "--label": b"x,y\n" + b"".join(b"1,%d.5\n" % n for n in range(30)),
    "--no-header": b"sky,play\nsun,yes\nsun,no\nrain,no\nrain,yes\n",
}


@pytest.mark.parametrize("option", FAULTS)
def test_only_a_command_names_its_options(mllabs, option):
    assert option in mllabs("evaluate", "nb", write("t.csv", FAULTS[option])).err
    with warnings.catch_warnings(), pytest.raises((DataError, UserWarning)) as caught:
        warnings.simplefilter("error")
        NaiveBayes().fit(*readCSV("t.csv"))
    assert "--" not in str(caught.value)


def test_a_bad_file_is_told_from_another_process():
    X, y = readCSV(write("t.csv", b"x,y\n" + b"1,a\n2,b\n" * 4 + b"four,b\n"))
    with pytest.raises(DataError, match="line 10: 'four'") as caught:
        cross_validate(NaiveBayes(), X, y, cv=2, n_jobs=2, error_score="raise")
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
