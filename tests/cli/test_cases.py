"""Small files on which default settings once could not be trusted, with their right results."""

import pytest
from scipy.io import savemat

from helpers import ROOT, blobs, lines, write
from mllabs import DataError, NaiveBayes, Note, load_model, readCSV

CASES = ROOT / "tests" / "cases" / "files"


@pytest.mark.parametrize(
    ("call", "lowest"),
    [
        ("bernoulli bernoulli_ints.csv", 0.95),
        ("nb flags.csv", 0.95),
        ("nb nb_constant.csv", 0.95),
        ("logistic outlier.csv --set scale=false", 0.86),
    ],
)
def test_accuracy(mllabs, call, lowest):
    model, file, *options = call.split()
    outcome = mllabs("evaluate", model, CASES / file, *options, "--json").ok()
    assert outcome.json["accuracy"] >= lowest and all(
        "gives the label" in told for told in outcome.err.splitlines()
    )


def test_counts_are_still_present_or_absent(mllabs):
    write("t.csv", "n,y\n" + "0,a\n" * 20 + "".join(f"{1 + n % 9},b\n" for n in range(30)))
    assert mllabs("evaluate", "bernoulli", "t.csv", "--json").json["accuracy"] == 1


def test_a_cluster_has_no_centre_where_it_has_no_value(mllabs):
    call = "cluster", "kmeans", CASES / "centre.csv", "-k", 2
    assert [102, None] in mllabs(*call, "--json").json["centers"]
    assert "102.0000 -" in " ".join(mllabs(*call).out.split())


@pytest.mark.parametrize("step", [1, -1])
def test_messages_are_not_clustered_on_their_label(mllabs, step):
    rows = [line.split("\t")[::step] for line in lines(CASES / "reviews.txt")]
    write("t.txt", "".join("\t".join(row) + "\n" for row in rows))
    outcome = mllabs("cluster", "kmeans", "t.txt", "-k", 2, "--json").ok()
    assert outcome.json["columns"] == [] and "taken as the label" in outcome.err


@pytest.mark.parametrize("model", ["nb", "logistic", "knn"])
def test_a_file_of_other_categories_is_refused(mllabs, model):
    cause = "no value of 'sex' was seen in training"
    mllabs("train", model, CASES / "buy.csv", "-o", "m").ok()
    mllabs("predict", "m", CASES / "buy_recoded.csv").refused(1, cause)
    write("t.csv", "sex,age,buy\nM,20,no\nF,30,yes\nF,40,\n")
    mllabs("evaluate", model, CASES / "buy.csv", "--test", "t.csv").refused(1, cause)
    with pytest.raises(DataError, match=cause):
        load_model("m").predictAll(readCSV(write("t.csv", "sex,age,buy\nM,20,no\nF,30,yes\n"))[0])
    with pytest.warns(Note, match=cause):
        load_model("m").predict([["M", 20], ["F", 30]])


@pytest.mark.parametrize(
    ("cells", "remark"),
    [("M,F,male", "less than half of 'sex'"), ("M", "no value of 'sex'"), ("M,female,MALE,?", "")],
)
def test_a_mostly_unseen_column_is_noted(mllabs, cells, remark):
    mllabs("train", "nb", CASES / "buy.csv", "-o", "m").ok()
    write("t.csv", "sex,age\n" + "".join(f"{cell},30\n" for cell in cells.split(",")))
    told = mllabs("predict", "m", "t.csv").ok().err
    assert remark in told and ("seen in training" in told) == bool(remark)


def test_new_names_do_not_stop_a_lab(mllabs):
    for part in "train", "test":
        write(
            f"input/t_{part}.csv",
            "name,x,y\n" + "".join(f"{part}{n},{n},{n // 6}\n" for n in range(12)),
        )
    assert "no value of 'name'" in mllabs("lab", "NB", "t").ok().err


def test_naive_bayes_reaches_wekas_mean(mllabs, data):
    files = sorted((data / "uci").glob("*.arff"))
    found = {f.stem: mllabs("evaluate", "nb", f, "--json").ok().json["accuracy"] for f in files}
    assert len(found) == 20 and sum(found.values()) / 20 >= 0.809
    assert min(found["anneal"], found["lymph"], found["spambase"]) > 0.78


def test_zero_and_one_are_categories_however_they_are_spelled(mllabs):
    printed = set()
    for off, on in ("0", "1"), ("0.0", "1.00"), ("false", "TRUE"), ("no", "yes"):
        write("t.csv", "flag,y\n" + f"{on},a\n" * 6 + f"{on},b\n" + f"{off},b\n" * 5)
        mllabs("train", "nb", "t.csv", "-o", "m").ok()
        printed.add(mllabs("predict", "m", write("n.csv", f"flag\n{on}\n"), "--proba").ok().out)
    assert printed == {"a\ta=0.777778\tb=0.222222\n"}  # 7/8 against 2/8


def test_neighbours_among_twenty_thousand_columns(mllabs):
    X, y = blobs(200, width=20_000, spread=0.3)
    savemat("t.mat", {"data": X, "labels": y})
    assert mllabs("evaluate", "knn", "t.mat", "--folds", 3, "--json").ok().json["accuracy"] == 1


@pytest.mark.parametrize(("off", "on"), [(2, 3), (0.05, 0.95)])
def test_other_numbers_in_a_column_of_0_and_1_are_not_skipped_in_silence(mllabs, off, on):
    write("train.csv", "p,q,y\n" + "0,0,n\n1,1,m\n" * 10)
    for unlabelled in "", f"{on},{on},\n":
        write("test.csv", f"p,q,y\n{off},{off},n\n{on},{on},m\n{unlabelled}")
        call = "evaluate", "nb", "train.csv", "--test", "test.csv"
        mllabs(*call).refused(1, "no value of 'p' was seen")
        mllabs(*call, "--type", "p=numeric", "--type", "q=numeric").ok()
    with pytest.warns(Note, match="no value of 'column2' was seen"):
        NaiveBayes().fit([[5, 0], [7, 1]], [0, 1]).predict([[5, off], [7, on]])
