"""convert --like, and ARFF that Weka can learn from."""

import arff
import pandas as pd
import pytest
from scipy.io.arff import loadarff
from sklearn.naive_bayes import CategoricalNB

from helpers import IRIS, ROOT, lines, write

CASES = ROOT / "tests" / "cases" / "files"
TRAINING = "y,n,c\n1,10,a\n0,20,b\n1,30,a\n0,40,c\n"


def header(path):
    return [line for line in lines(path) if line.startswith("@")]


def test_the_handouts_conversion_of_phoneme(mllabs, data):
    training, test = (data / "input" / f"phoneme_{part}.csv" for part in ("train", "test"))
    mllabs("convert", training, "input/t_train.arff", "--bins", 4).ok()
    mllabs("convert", test, "input/t_test.arff", "--bins", 4).ok()
    mllabs("lab", "NB", "t").refused(1, "almost no category", "--like")
    mllabs("convert", test, "input/t_test.arff", "--bins", 4, "--like", training).ok()
    edges = (
        pd.read_csv(training, header=None)
        .iloc[:, :-1]
        .quantile([0.25, 0.5, 0.75], interpolation="lower")
    )
    frames = [pd.read_csv(path, header=None).to_numpy() for path in (training, test)]
    X, X_test = ((f[:, None, :-1] > edges.to_numpy()).sum(axis=1) for f in frames)
    expected = CategoricalNB(min_categories=4).fit(X, frames[0][:, -1] > 0).predict(X_test)
    mllabs("lab", "NB", "t").ok()
    assert lines("outputNB/t.labels") == [str(int(label)) for label in expected]


@pytest.mark.parametrize(
    ("test", "label"),
    [("y,n,c\n1,25,B\n1,99,a\n", "1"), ("C;N\nb;25\na;99\n", "?"), ("1,25,b\n1,99,a\n", "1")],
)
def test_like_gives_the_training_header(mllabs, test, label):
    options = "--label", "y", "--bins", 2
    mllabs("convert", write("train.csv", TRAINING), "train.arff", *options).ok()
    mllabs("convert", write("test.csv", test), "test.arff", *options, "--like", "train.csv").ok()
    assert (
        header("test.arff") == header("train.arff")
        and header("train.arff")[-2] == "@attribute y {0,1}"
    )
    assert lines("test.arff")[-2:] == [f"(20..inf],b,{label}", f"(20..inf],a,{label}"]


def test_like_and_a_new_category(mllabs):
    options = "--label", "y", "--like", write("train.csv", TRAINING)
    write("test.csv", "y,n,c\n2,1,new\n1,2,\n1,3,c\n0,3,c\n")
    mllabs("convert", "test.csv", "hot.csv", "--one-hot", *options).ok()
    assert lines("hot.csv")[:4] == ["y,n,c=a,c=b,c=c", "2,1,0,0,0", "1,2,,,", "1,3,0,0,1"]
    assert "written as ?" in mllabs("convert", "test.csv", "t.arff", *options).ok().err
    mllabs("convert", "test.csv", "train.csv", *options).refused(2, "overwritten")
    mllabs("convert", write("test.csv", "y,n\n1,2\n"), "t.arff", *options).refused(
        1, "no column 'c'"
    )


@pytest.mark.parametrize(
    "source",
    [CASES / "reviews.txt", ROOT / "input" / "mail.tsv", ROOT / "input" / "phoneme_test.csv"],
)
def test_the_class_is_nominal_and_last(mllabs, source):
    mllabs("convert", source, "t.arff").ok()
    assert len(arff.loads("\n".join(lines("t.arff")))["attributes"][-1][1]) == 2


def test_a_measurement_stays_numeric(mllabs):
    mllabs("convert", ROOT / "input" / "iris.csv", "t.arff", "--ignore", "species").ok()
    assert header("t.arff")[-2] == "@attribute petal_width numeric"


@pytest.mark.parametrize(
    ("cells", "moments"),
    [
        ("2024-01-31|2024/2/1", "2024-01-31 2024-02-01"),
        ("31/01/2024|01/02/2024", "2024-01-31 2024-02-01"),
        ("1/31/24|2/1/24", "2024-01-31 2024-02-01"),
        ("03.01.2024|01.02.2024", "2024-01-03 2024-02-01"),
        ("31-Jan-24|Thu 1 February 2024", "2024-01-31 2024-02-01"),
        (
            "2024-01-31 12:05 AM|2024-02-01T10:00:07-03:30",
            "2024-01-31T00:05:00 2024-02-01T13:30:07",
        ),
    ],
)
def test_dates_are_real_dates(mllabs, cells, moments):
    write("t.csv", "when,x,y\n" + "".join(f"{cell},1,a\n" for cell in cells.split("|")))
    mllabs("convert", "t.csv", "t.arff").ok()
    mllabs("convert", "t.arff", "again.arff").ok()
    assert list(map(str, loadarff("again.arff")[0]["when"])) == moments.split()


def test_doubtful_dates_are_not_guessed(mllabs):
    write("t.csv", "when,x,y\n01/02/2024,1,a\n03/02/2024,1,b\n")
    assert "could be swapped" in mllabs("convert", "t.csv", "t.arff").ok().err
    assert lines("t.arff")[-1] == "03/02/2024,1,b"
    write("train.csv", "when,x,y\n13/02/2024,1,a\n03/02/2024,1,b\n")
    mllabs("convert", "t.csv", "t.arff", "--like", "train.csv").ok()
    assert lines("t.arff")[-1] == "2024-02-03,1,b"


def test_no_name_is_repeated(mllabs):
    mllabs("convert", CASES / "dup_onehot.csv", "t.csv", "--one-hot").ok()
    assert lines("t.csv")[0] == "a=b,a=b (2),a=c,y"
    mllabs("convert", write("t.csv", "a,a,a (2),y\n1,2,3,p\n4,5,6,q\n"), "t.arff").ok()
    assert loadarff("t.arff")[1].names() == ["a", "a (3)", "a (2)", "y"]


def test_like_wants_the_file_before_it_was_binned(mllabs):
    mllabs("convert", IRIS, "b.arff", "--bins", 4).ok()
    mllabs("convert", IRIS, "t.arff", "--bins", 4, "--like", "b.arff").refused(2, "unconverted")
