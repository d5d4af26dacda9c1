"""A worked row adds up to the model's own score, and the steps are those that the lab takes."""

import re
from pathlib import Path

import numpy as np
import pytest

from helpers import lines, load_json, write, written_files
from mllabs import LogisticRegression, readCSV

pytestmark = pytest.mark.usefixtures("samples")


def figures(text, start):
    (line,) = (line for line in text.splitlines() if line.startswith(start))
    return [float(word) for word in line.removeprefix(start).split()]


@pytest.mark.parametrize(
    "call",
    [
        "NB tennis",
        "NB zoo",
        "NB phoneme",
        "NB mixed",
        "spam mail",
        "spam mail 0.5",
        "news mail",
        "sms mail",
    ],
)
def test_a_worked_row_adds_up_to_its_scores(mllabs, call):
    rows = "".join(
        f"{i % 7 / 2},{['?', 'red', 'blue'][i % 3]},word{'abc'[i % 3]} is here {i},{'pq'[i % 2]}\n"
        for i in range(20)
    )
    for part in "train", "test":
        write(f"input/mixed_{part}.csv", "size,colour,remark,label\n" + rows)
    numbers = mllabs("lab", *call.split(), "--json").ok().json
    worked = mllabs("lab", *call.split(), "--trace", "--row", "4").ok().out
    likeliest = sorted(numbers["log_scores"][3])[-4:]
    np.testing.assert_allclose(sorted(figures(worked, "sum: the log score")), likeliest, 1e-5, 1e-5)
    assert f"The prediction is {numbers['predicted'][3]}." in worked


def test_tennis_by_hand(mllabs):
    worked = mllabs("lab", "NB", "tennis", "--row", "1").out
    assert re.search(
        r"Outlook=Sunny\|y\) +log \(3\+1\)/\(5\+3\) = -0.6931 +log \(2\+1\)/\(9\+3\)", worked
    )


@pytest.mark.parametrize("options", [[], ["--handout"]])
def test_the_updates_are_those_of_the_first_epoch(mllabs, options):
    numbers = mllabs("lab", "LR", "phoneme", "1e-7", "--json", *options).ok().json
    model = LogisticRegression(1e-7, max_epochs=1, shuffle=not options, scale=not options)
    first, *_, last = numbers["first_epoch"]
    np.testing.assert_allclose(
        last["weights"], model.fit(*readCSV("input/phoneme_train.csv")).theta_
    )
    np.testing.assert_allclose(
        first["weights"][0], 1e-7 * (first["y"] - 0.5) * np.array(first["x"])
    )


@pytest.mark.parametrize("call", ["LR phoneme 0.02", "LR zoo 0.5"])
def test_a_worked_row_gives_its_probabilities(mllabs, call):
    p = mllabs("lab", *call.split(), "--json").json["probabilities"][1]
    worked = mllabs("lab", *call.split(), "--row", "2").out
    found = figures(worked, re.search(r"(?m)^p = .*\)", worked)[0])
    np.testing.assert_allclose(sorted(found), sorted(p)[-4:] if len(p) > 2 else p[1:], atol=1e-6)


def test_the_clustering_traces_end_at_the_labs_answers(mllabs):
    for key, run in mllabs("lab", "kmeans", "--json").json.items():
        np.testing.assert_allclose(
            run["iterations"][-1]["centers"], load_json("kmeans.json")["mu"][key]
        )
    for seed, path in mllabs("lab", "gmm", "--json").json.items():
        np.testing.assert_allclose(path[-1]["mu"], load_json("gmm.json")["mu"][seed], atol=1e-8)
    assert (
        "γ_k" in mllabs("lab", "gmm", "--row", "2").out
        and "nearest" in mllabs("lab", "kmeans", "--row", "2").out
    )


def test_the_nearest_rows(mllabs):
    numbers, worked = (
        mllabs("lab", "knn", "digits", "--json").json,
        mllabs("lab", "knn", "digits", "--row", "3").out,
    )
    nearest = worked.splitlines()[2].split()
    assert (int(nearest[0]), float(nearest[-1])) == (
        numbers["nearest"][2],
        round(numbers["distances"][2] ** 2),
    )
    assert numbers["predicted"] == lines("output/knn/digits.labels")


def test_a_row_that_is_not_there_writes_nothing(mllabs):
    mllabs("lab", "NB", "tennis", "--row", "15").refused(2, "only 14 rows")
    mllabs("lab", "descent", "--row", "1").refused(2, "no rows")
    assert not written_files()


def test_the_files_are_named_and_the_word_lists_saved(mllabs):
    outcome = mllabs("lab", "news", "mail", "1,2,3", "4,5").ok()
    assert set(outcome.err.removeprefix("Note: wrote ").strip().split(", ")) == set(written_files())
    printed = outcome.out.split("20 largest weights")[1].splitlines()[1:21]
    assert Path("output/news/mail_binary_largest.txt").read_text().split() == [
        line.split()[0] for line in printed
    ]


def test_a_trace_leaves_a_students_own_labels(mllabs):
    write("outputNB/zoo.labels", "mine\n")
    assert "kept outputNB/zoo.labels" in mllabs("lab", "NB", "zoo", "--trace").ok().err
    assert lines("outputNB/zoo.labels") == ["mine"]
