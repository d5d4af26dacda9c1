"""No command writes over what it read, or writes two things to one place."""

import os
import subprocess
import sys

import pytest

from helpers import IRIS, ROOT, environment, load_json, write, written_files
from mllabs import NaiveBayes, load_model, save_model

pytestmark = pytest.mark.skipif(os.name != "posix", reason="needs links")


@pytest.fixture(autouse=True)
def files(empty_folder):
    write("v.csv", IRIS.read_bytes())
    for folder in "key", "s1":
        write(f"{folder}/results.json", "[1]")
    os.symlink("v.csv", "soft.csv")
    os.link("v.csv", "hard.csv")
    os.symlink(".", "here")


@pytest.mark.parametrize(
    "command", ["train nb v.csv -o", "cluster kmeans v.csv -k 2 -o", "convert v.csv"]
)
@pytest.mark.parametrize("path", ["v.csv", "new/../v.csv", "soft.csv", "hard.csv", "here/v.csv"])
def test_the_data_is_never_replaced(mllabs, command, path):
    before = written_files()
    mllabs(*command.split(), path).refused(2, "overwritten")
    assert written_files() == before and not os.path.exists("new")


@pytest.mark.parametrize(
    "call",
    [
        "grade key s1 --gradescope key/results.json",
        "grade key s1 --csv s1/results.json",
        "grade key s1 --gradescope s1/results.json --tolerance x",
        "grade key s1 --gradescope key/results.json --lab nolab",
        "grade key s1 --csv out --gradescope out",
        "grade key s1 --csv out --gradescope new/../OUT",
        "grade key s1 --csv out --gradescope out/results.json",
        "cluster kmeans v.csv -k 2 --plot -o output/cluster/v_kmeans.png",
    ],
)
def test_nothing_is_lost(mllabs, call):
    before = written_files()
    mllabs(*call.split()).refused(2)
    assert written_files() == before


def test_a_labs_input_is_kept_from_the_grader(mllabs, samples):
    key, data = ROOT / "outputNB" / "zoo.labels", samples / "zoo_test.arff"
    mllabs("grade", key, key, "--lab", "NB zoo", "--csv", data).refused(2, "overwritten")


def test_standard_output_is_a_place_too():
    command = [
        sys.executable,
        "-m",
        "mllabs",
        *["cluster", "kmeans", "v.csv", "-k", "2", "-o", "out"],
    ]
    with open("out", "w") as out:
        done = subprocess.run(command, stdout=out, stderr=subprocess.PIPE, env=environment())
    assert done.returncode == 2 and b"standard output" in done.stderr


def test_earlier_output_may_be_replaced(mllabs):
    for _ in range(2):
        mllabs("grade", "key", "s1", "--gradescope", "s1/out.json").ok()
    assert load_json("s1/out.json")["tests"][0]["score"] == 1
    save_model(NaiveBayes().fit([[1], [2]], [0, 1]), "m")
    save_model(load_model("m").set_params(smoothing=2), "m")
    assert load_model("m").smoothing == 2
