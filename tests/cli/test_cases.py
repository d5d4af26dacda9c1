"""Small files on which default settings once could not be trusted, with their right results."""

import pytest

from helpers import ROOT, lines, write

CASES = ROOT / "tests" / "cases" / "files"


@pytest.mark.parametrize(
    ("call", "lowest"),
    [
        ("bernoulli bernoulli_ints.csv", 0.95),
    ],
)
def test_accuracy(mllabs, call, lowest):
    model, file, *options = call.split()
    outcome = mllabs("evaluate", model, CASES / file, *options, "--json").ok()
    assert outcome.json["accuracy"] >= lowest and outcome.err == ""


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
