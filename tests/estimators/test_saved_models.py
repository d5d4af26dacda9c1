"""train, predict and the model file."""

import io
import json
import os
import pickle
import subprocess
import sys
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from helpers import ROOT, environment, lines, load_json, write
from mllabs import DataError, load_model, readARFF, save_model
from mllabs.cli.catalog import MODELS

FIXTURES = ROOT / "tests" / "fixtures"
CUSTOMERS = FIXTURES / "customers.csv"


def probabilities(outcome):
    return [
        [float(cell.rpartition("=")[2]) for cell in line.split("\t")[1:]]
        for line in outcome.ok().out.splitlines()
    ]


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize(
    "file",
    [CUSTOMERS, ROOT / "input" / "mail.mat", ROOT / "input" / "mail.tsv"],
    ids=lambda p: p.name,
)
def test_a_saved_model_predicts_as_the_trained_one(mllabs, name, file):
    mllabs("train", name, file, "-o", "m").ok()
    result = mllabs("evaluate", name, file, "--test", file, "--json").json
    predicted = mllabs("predict", "m", file).ok().out.splitlines()
    assert [predicted.count(label) for label in result["classes"]] == np.sum(
        result["confusion"], axis=0
    ).tolist()
    explained = mllabs("predict", "m", file, "--explain").ok().out.splitlines()
    assert [line.split("\t")[0] for line in explained] == predicted


@pytest.mark.parametrize("name", [name for name in MODELS if name != "auto"])
def test_version_1_files_still_open(mllabs, name):
    found = probabilities(
        mllabs("predict", FIXTURES / f"version1_{name}.model", CUSTOMERS, "--proba")
    )
    np.testing.assert_allclose(
        found, load_json(FIXTURES / "version1_probabilities.json")[name], atol=2e-6
    )


def test_columns_and_categories_match_by_name(mllabs):
    mllabs("train", "logistic", CUSTOMERS, "-o", "m").ok()
    expected, frame = mllabs("predict", "m", CUSTOMERS, "--proba").out, pd.read_csv(CUSTOMERS)
    shouted = (
        frame[["note", "city", "age"]]
        .assign(city=frame.city.str.upper(), extra=1)
        .rename(columns=str.title)
    )
    forms = [
        shouted.to_csv(sep=";"),
        frame.to_csv(index=False, header=False),
        frame.iloc[:, :-1].to_csv(index=False, header=False),
    ]
    for text in forms:
        assert mllabs("predict", "m", write("t.csv", text), "--proba").ok().out == expected
    assert (
        mllabs("predict", "m", write("t.csv", lines(CUSTOMERS)[1]), "--proba").out
        == expected.splitlines(True)[0]
    )
    mllabs("predict", "m", write("t.csv", "age,city\n3,Oslo\n")).refused(1, "no column 'note'")
    mllabs("predict", "m", write("t.csv", "age,city,note\nold,Oslo,hi\n")).refused(
        1, "line 2", "'old'"
    )


def test_labels_keep_their_spelling(mllabs):
    mllabs(
        "train",
        "knn",
        write("t.csv", "x,y\n1,007\n2,007\n8,+1.0\n9,+1.0\n"),
        "-o",
        "m",
        "--set",
        "k=1",
    ).ok()
    assert mllabs("predict", "m", write("new.csv", "x\n0\n10\n")).out == "007\n+1.0\n"


@pytest.mark.parametrize("header", ["", "subject\n"])
def test_bare_messages(mllabs, header):
    mllabs("train", "nb", ROOT / "input" / "mail.tsv", "-o", "m").ok()
    write("new.txt", header + 'FREE money, cash, and more!!!\n"Re: [ILUG] kernel; patch\n')
    assert mllabs("predict", "m", "new.txt").ok().out == "spam\nham\n"


def test_explanations_by_hand(mllabs):
    write(
        "t.csv",
        "sky,wind,play\nsun,calm,yes\nsun,gale,yes\nrain,gale,no\nrain,calm,\nrain,gale,no\n",
    )
    write("new.csv", "sky,wind\nsun,calm\nrain,gale\n")
    mllabs("train", "nb", "t.csv", "-o", "m").ok()
    first = mllabs("predict", "m", "new.csv", "--explain").out.splitlines()[0]
    assert first == "yes\tagainst no: sky=sun (+1.1), wind=calm (+0.693)"  # log 3 and log 2
    mllabs("train", "knn", "t.csv", "-o", "m", "--set", "k=2").ok()
    second = mllabs("predict", "m", "new.csv", "--explain").out.splitlines()[1]
    assert second == "no\trow 3 (no, distance 0), row 5 (no, distance 0)"


def edited(change):
    content = io.BytesIO()
    with (
        zipfile.ZipFile(FIXTURES / "version1_nb.model") as old,
        zipfile.ZipFile(content, "w") as new,
    ):
        manifest = json.loads(old.read("model.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "model.json" else old.read(name))
    return content.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (edited(lambda m: m.update(version=5, model=None)), "newer"),
        (edited(lambda m: m["model"].update(type="os.system")), "damaged"),
        (edited(lambda m: m["model"]["state"].pop("means_")), "damaged"),
        (edited(lambda m: m["model"]["state"]["means_"].update(shape=[10**9, 10**9])), "damaged"),
        (edited(lambda m: m["model"]["state"]["means_"].update(dtype="O")), "damaged"),
        (edited(lambda m: m["model"]["state"].update(predict=1)), "damaged"),
        (
            edited(
                lambda m: m["model"]["state"]["encoder_"]["state"]["schema_"]["state"].pop("named")
            ),
            "damaged",
        ),
        (pickle.dumps({"version": 1}), "not an mllabs model"),
        (b"", "damaged"),
    ],
    ids=range(9),
)
def test_bad_model_files_are_refused(mllabs, content, message):
    mllabs("predict", write("m", content), CUSTOMERS).refused(1, message)


@given(st.integers(0, 10**6), st.integers(1, 255), st.booleans())
def test_a_changed_byte_is_refused_or_harmless(place, bits, cut):
    path = FIXTURES / "version1_logistic.model"
    content = bytearray(path.read_bytes())
    content[place % len(content)] ^= bits
    with suppress(DataError):
        model = load_model(write("m", bytes(content[: place % len(content)] if cut else content)))
        assert (model.theta_ == load_model(path).theta_).all()


def test_training_twice_gives_the_same_bytes(mllabs):
    for name in "a", "b":
        mllabs("train", "logistic", CUSTOMERS, "-o", name).ok()
    assert Path("a").read_bytes() == Path("b").read_bytes()


MESSAGES = "ham,see you soon my friend\nspam,win cash now please do\nham,how are you my friend\n"
TRAINING = {
    "mixed": "id,age,city,buy\n1,23,Paris,yes\n2,45,Rome,no\n3,25,Paris,yes\n4,52,Rome,no\n",
    "words": "colour,size,buy\nred,small,yes\nblue,big,no\nblue,small,no\nred,big,yes\n",
    "messages": "label,text\n" + MESSAGES,
    "bare": MESSAGES.replace(",", "\t"),
}


@pytest.mark.parametrize(
    ("training", "text", "labels"),
    [
        ("mixed", "7,,Rome\n", "no"),
        ("mixed", "7,50,\n", "no"),
        ("mixed", "7,50,,no,\n8,22,,no,\n", "no yes"),
        ("words", "red,\nblue,big\n", "yes no"),
        ("words", "Shop,\nsize,colour\nbig,red\n", "yes"),
        ("messages", "id,text\n1,win cash now\n", "spam"),
        ("messages", "ref,text,label\nA,win cash now,\n", "spam"),
        ("bare", "label,text\n,win cash now\n,see you\n", "spam ham"),
        ("bare", "text\nwin cash, now\n", "spam"),
        ("bare", "win cash now\tspam\n", "spam"),
    ],
)
def test_no_row_is_lost_gained_or_shifted(mllabs, training, text, labels):
    mllabs("train", "nb", write("t.csv", TRAINING[training]), "-o", "m").ok()
    assert mllabs("predict", "m", write("new.csv", text)).ok().out.split() == labels.split()


@pytest.mark.parametrize(
    ("text", "cause"),
    [("size,color\nsmall,red\n", "no column 'colour'"), ("7,red,big\n", "line up")],
)
def test_columns_that_do_not_line_up_are_refused(mllabs, text, cause):
    mllabs("train", "nb", write("t.csv", TRAINING["words"]), "-o", "m").ok()
    mllabs("predict", "m", write("new.csv", text)).refused(1, cause)


@pytest.mark.skipif(not os.path.exists("/dev/stdin"), reason="needs /dev/stdin")
def test_a_table_of_messages_from_a_pipe(mllabs):
    mllabs("train", "nb", write("t.csv", TRAINING["messages"]), "-o", "m").ok()
    call = [sys.executable, "-m", "mllabs", "predict", "m", "/dev/stdin"]
    printed = subprocess.check_output(call, input=b"id,text\n1,win cash now\n", env=environment())
    assert printed == b"spam\n"


@pytest.mark.parametrize("path", sorted(FIXTURES.glob("ties/*.model")), ids=lambda path: path.stem)
def test_a_stored_model_answers_as_the_release_that_wrote_it(path):
    (version, name), (X, _) = path.stem.split("_"), readARFF(FIXTURES / "ties.arff")
    expected = load_json(path.with_name(f"{version}.json"))[name]
    save_model(load_model(path), "again")
    for model in load_model(path), load_model("again"):
        assert model.predictAll(X).tolist() == expected["labels"]
        for label, found in zip(model.classes_, model.predict_proba(X).T, strict=True):
            np.testing.assert_allclose(found, expected[label], atol=1e-9)


def test_a_version_2_file_with_text_opens(mllabs):
    found = probabilities(
        mllabs("predict", FIXTURES / "version2_logistic.model", CUSTOMERS, "--proba")
    )
    np.testing.assert_allclose(
        found, load_json(FIXTURES / "version1_probabilities.json")["logistic"], atol=1e-4
    )


def test_a_version_3_file_of_auto_opens(mllabs):
    found = probabilities(mllabs("predict", FIXTURES / "version3_auto.model", CUSTOMERS, "--proba"))
    np.testing.assert_allclose(found, load_json(FIXTURES / "version3_auto.json"), atol=2e-6)


def keys_of(value):
    if isinstance(value, dict):
        return {*value, *keys_of(list(value.values()))}
    return set().union(*map(keys_of, value)) if isinstance(value, list) else set()


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("file", [CUSTOMERS, ROOT / "input" / "mail.mat"], ids=["table", "matrix"])
def test_every_field_is_documented(mllabs, name, file):
    mllabs("train", name, file, "-o", "m").ok()
    with np.load("m") as stored:
        manifest = json.loads(stored["model.json"]) | {"settings": None}
    page = (ROOT / "docs" / "model-files.md").read_text(encoding="utf-8")
    assert manifest["version"] == 4 and not {
        key for key in keys_of(manifest) if f"`{key}`" not in page
    }
