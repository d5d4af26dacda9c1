"""Small files on which default settings once could not be trusted, with their right results."""

import pytest

from helpers import ROOT, write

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
