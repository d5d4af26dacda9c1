"""mllabs check on student-style programs that were written apart from it."""

import re

import pytest

from collection import programs
from helpers import ROOT, write
from mllabs.grading import shrinking

PROGRAMS = list(programs())
CAUSES = {
    "NB-values_seen_in_class": "values seen in that class",
    "NB-numerator_adds_two": "numerator adds 2",
    "NB-prior_unsmoothed": "prior not smoothed",
    "LR-alpha_schedule": "alpha overwritten",
    "LR-no_bias": "no bias",
    "LR-negative_labels_kept": "left at -1 and 1",
    "spam-unseen_not_ignored": "unseen words not ignored",
    "spam-ties_to_ham": "ties to ham",
    "kmeans-first_points_distance": "first point's distance",
    "kmeans-aliased_centres": "alias the old list",
    "gmm-no_root": "no square root",
    "knn-bytes_overflow": "uint8 overflow",
    "news-prior_from_norm": "matrix norm",
    "news-last_row_dropped": "last row",
    "news-cross_terms": "cross terms",
    "news-training_rows_predicted": "training rows",
    "sms-alpha_ignored": "whatever alpha is",
    "softmax-penalties_swapped": "l1 and l2",
    "descent-no_chain_rule": "chain rule",
}
UNCATALOGUED = "NB-columns_pooled", "knn-second_nearest", "gmm-no_transpose", "news-no_transpose"


@pytest.fixture(autouse=True)
def no_hurry(monkeypatch):
    """How small a counterexample gets must not depend on how busy the machine is."""
    monkeypatch.setattr(shrinking, "SECONDS", 300)


def seeded(folder):
    """The logistic scripts shuffle without a seed, as students' do, but a test must repeat."""
    if (script := folder / "run_LR.py").exists():
        seeds = "import random; random.seed(0)\n"
        if any("numpy" in file.read_text() for file in folder.glob("*.py")):
            seeds += "import numpy; numpy.random.seed(0)\n"
        script.write_text(seeds + script.read_text().replace("default_rng()", "default_rng(0)"))
    return folder


def check(mllabs, program, *options):
    named = ["--function", program.function] if program.function else []
    folder = seeded(program.hand_in("work"))
    outcome = mllabs("check", program.lab, folder, "--json", *named, *options)
    assert outcome.status == (not outcome.json["passed"])
    return [each for each in outcome.json["checks"] if not each["passed"]]


def test_the_collection_covers_every_lab():
    labs = {program.lab for program in PROGRAMS}
    assert len(labs) == 10 and {*CAUSES, *UNCATALOGUED} <= set(map(str, PROGRAMS))
    for lab in labs:
        verdicts = [program.is_right for program in PROGRAMS if program.lab == lab]
        assert verdicts.count(True) >= 4 and verdicts.count(False) >= 8


@pytest.mark.parametrize("program", [p for p in PROGRAMS if p.is_right], ids=str)
def test_a_right_program_passes(mllabs, program):
    assert check(mllabs, program, "--seed", len(str(program))) == []


@pytest.mark.parametrize("program", [p for p in PROGRAMS if not p.is_right], ids=str)
def test_a_wrong_program_gets_a_small_counterexample(mllabs, program):
    first, *others = check(mllabs, program)
    # A bug in a helper or a function that others call shows in each; a crash names its line.
    assert not others or program.name == "log_base_ten"
    if blamed := program.bug["function"]:
        assert first["name"] == blamed or program.bug["edits"][0][1] in first["message"]
    assert int(re.search(r"The smallest has (\d+)", first["message"])[1]) <= 10
    assert "The right answer is" in first["message"]
    if words := CAUSES.get(str(program)):
        assert len(first["causes"]) == 1 and words in first["causes"][0]
    assert not first["causes"] or str(program) not in UNCATALOGUED


@pytest.mark.parametrize("lab", ["NB", "LR"])
def test_the_labs_own_scripts_pass(mllabs, lab):
    script = (ROOT / f"run_{lab}.py").read_text().replace("__file__", repr(str(ROOT / "lib")))
    mllabs("check", lab, write(f"work/run_{lab}.py", script)).ok()


@pytest.mark.parametrize(
    ("lab", "names"),
    [
        ("spam", "nb_train, nb_train_smoothing, nb_predict"),
        ("sms", "Multinomial_NB"),
        (
            "sms",
            "calculate_prior_probabilities, calculate_likelihood, predict, "
            "compute_confusion_matrix",
        ),
        ("softmax", "one_hot_labels, softmax, cross_entropy_loss, Softmax_Regression"),
        (
            "descent",
            "mean_squared_error, vectorized_gradient_descent_step, gradient_descent, "
            "f, df_manual, df_autograd",
        ),
    ],
)
def test_the_handouts_names_in_mllabs_pass(mllabs, lab, names):
    outcome = mllabs("check", lab, write("mine.py", f"from mllabs.assignments import {names}"))
    assert outcome.status == 0, outcome.out


def test_two_mistakes_are_named_together(mllabs):
    folder = next(p for p in PROGRAMS if str(p) == "gmm-no_root").hand_in("work")
    for file in folder.glob("*.py"):
        file.write_text(re.sub(r"range\(100\)", "range(10)", file.read_text()))
    causes = mllabs("check", "gmm", folder, "--json").json["checks"][0]["causes"]
    assert causes == [
        "no square root on the determinant in the density",
        "10 EM iterations, not 100",
    ]


@pytest.mark.parametrize(
    ("name", "seed"),
    [("LR-alpha_schedule", 11), ("sms-underflow", 12), ("softmax-tol_never_updates", 7)],
)
def test_bugs_that_show_only_on_some_inputs(mllabs, name, seed):
    assert check(mllabs, next(p for p in PROGRAMS if str(p) == name), "--seed", seed)


@pytest.mark.parametrize(
    ("new", "causes"),
    [
        (
            "X = X[np.random.default_rng(epoch).permutation(len(y))]",
            ["rows shuffled without their labels"],
        ),
        (
            "self.b -= self.alpha * X.T @ (sigmoid(X @ self.b) - y); continue",
            ["one step an epoch (batch descent), not one an example"],
        ),
        ("X = X * (np.ptp(X, axis=0) == 0)", []),  # only the bias is learnt
    ],
)
def test_causes_of_descents_that_cannot_be_repeated(mllabs, new, causes):
    program = next(p for p in PROGRAMS if str(p) == "LR-labels_not_shuffled")
    program = program._replace(bug=program.bug | {"edits": [["X, y = X[order], y[order]", new]]})
    assert check(mllabs, program)[0]["causes"] == causes
