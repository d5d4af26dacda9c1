"""The Enron layout and MATLAB files."""

import struct
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse
from scipy.io import savemat

from helpers import lines, process, read_enron, write
from mllabs import DataError
from mllabs.parsers import enron

FEATURES = "5\n0 2\n1 1\n0 3\n#\n7\n#\n2\n2 4\n#\n"
LABELS = "2 0\r\n5 1\r\n7 0\r\n"
VOCABULARY = b"0 #\r\n1 \x1c\r\n2 caf\xe9\r\n"


def corpus(features=FEATURES, labels=LABELS, vocabulary=VOCABULARY):
    write("e/ind_to_vocab.txt", vocabulary)
    for split in enron.SPLITS:
        write(f"e/{split}_features.txt", features)
        write(f"e/{split}_labels.txt", labels)
    return enron.read_corpus(Path("e"))[0]


@pytest.mark.parametrize(
    "features",
    [
        FEATURES,
        FEATURES[:-2],
        FEATURES[:-1],
        "\ufeff" + FEATURES.replace("\n", "\r\n"),
        FEATURES.replace("\n", " \n\n").replace("0 ", "0\t"),
    ],
)
def test_forms_of_the_layout(features):
    split = corpus(features)
    assert split.counts.toarray().tolist() == [[5, 1, 0], [0, 0, 0], [0, 0, 4]]
    assert split.labels.tolist() == [1, 0, 0]
    assert enron.read_vocabulary(Path("e/ind_to_vocab.txt")) == {0: "#", 1: "\x1c", 2: "caf\ufffd"}


def test_word_ids_may_have_gaps():
    split = corpus(FEATURES.replace("2 4", "9 4"), vocabulary="9 c\n\n0 a\n1\tb\n")
    assert split.counts.toarray()[2].tolist() == [0, 0, 4]


def test_pieces_join_up(samples, monkeypatch):
    monkeypatch.setattr(enron, "_PIECE_BYTES", 500)
    found = enron.read_documents(samples / "mail" / "val_features.txt")
    documents, _ = read_enron(samples / "mail", "val")
    assert found.lengths.tolist() == list(map(len, documents))
    assert list(zip(found.words, found.counts, strict=True)) == [
        pair for d in documents for pair in d
    ]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"labels": "2 0\n5 1\n"}, "document 7 has no label"),
        ({"labels": LABELS + "8 1\n"}, "document 8 has a label, but"),
        ({"labels": "2 0\n5 2\n"}, "line 2: expected a document id and a label"),
        (
            {"features": FEATURES.replace("2 4", "3 4")},
            "line 9: word id 3 is not in the vocabulary",
        ),
        ({"features": FEATURES.replace("2 4", "9" * 30 + " 4")}, "line 9"),
        ({"features": FEATURES.replace("0 2\n1 1", "0 2 1\n1")}, "line 2"),
        ({"features": FEATURES.replace("1 1", "1 -1")}, "line 3"),
        ({"features": FEATURES.replace("1 1", "1 ")}, "line 3"),
        ({"features": FEATURES.replace("3\n#\n", "3\n")}, "line 5"),
        ({"features": FEATURES.replace("7", "5")}, "id 5 is used more than once"),
        ({"vocabulary": VOCABULARY + b"99999999999 x\n"}, "above the limit"),
        ({"vocabulary": VOCABULARY + b"word\n"}, "line 4"),
    ],
)
def test_faults_in_the_layout(change, message):
    with pytest.raises(DataError, match=message):
        corpus(**change)


X = np.array([[0, 100], [100, 0], [0, 0]])


def matlab(**changes):
    variables = {
        "data": X,
        "labels": [[3], [1], [2]],
        "testdata": X[::-1],
        "testlabels": [[2], [1], [3]],
    } | changes
    Path("input").mkdir(exist_ok=True)
    savemat("input/t.mat", {name: value for name, value in variables.items() if value is not None})


@pytest.mark.parametrize(
    "changes",
    [
        *(
            {"data": X.astype(kind), "testdata": X[::-1].astype(kind)}
            for kind in ("u1", "i1", "i8", "f4", bool)
        ),
        {"data": sparse.csc_matrix(X * 1.0)},
        {"testdata": sparse.csc_matrix(X[::-1] * 1.0)},
        {"labels": [3.0, 1.0, 2.0]},
        {"labels": sparse.csc_matrix([3.0, 1.0, 2.0])},
        {"labels": np.array(["3", "1", "2"], object)},
        {"labels": np.array(["3", "1", "2"])},
    ],
)
@pytest.mark.parametrize("lab", ["knn", "news"])
def test_forms_of_a_matlab_file(mllabs, lab, changes):
    matlab(**changes)
    mllabs("lab", lab, "t").ok()
    assert lines(f"output/{lab}/t.labels") == ["2", "1", "3"]


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"testdata": None}, "no variable testdata; those present: data, labels, testlabels"),
        ({"labels": [1, 2]}, "data has 3 rows, but labels is 1 by 2"),
        ({"testdata": X[:, :1]}, "testdata has 1 columns"),
        ({"data": X * 1j}, "real numbers"),
        ({"data": X + np.inf}, "beyond"),
        ({"data": sparse.csc_matrix((2_000_000_000, 2))}, "above the size limits"),
    ],
)
def test_faults_in_a_matlab_file(mllabs, changes, message):
    matlab(**changes)
    mllabs("lab", "knn", "t").refused(1, message)


def test_version_73_says_how_to_save_again(mllabs):
    write(
        "input/t.mat",
        b"MATLAB 7.3 MAT-file".ljust(124) + struct.pack("<H", 0x200) + b"IM" + bytes(400),
    )
    mllabs("lab", "knn", "t").refused(1, "-v7")


@pytest.mark.parametrize("tag", [0, 14, 200])
def test_a_damaged_type_tag_does_not_reach_scipy(tag):
    matlab(data=X * 1.0)
    content, doubles = Path("input/t.mat").read_bytes(), struct.pack("<2I", 9, 48)
    write("input/t.mat", content.replace(doubles, struct.pack("<2I", tag, 48)))
    process("run_knn.py", "t").refused(1, "damaged")


def test_a_damaged_sparse_index_does_not_reach_scipy():
    matlab(data=sparse.csc_matrix(X * 1.0))
    content, starts = Path("input/t.mat").read_bytes(), struct.pack("<3i", 0, 1, 2)
    write("input/t.mat", content.replace(starts, struct.pack("<3i", 0, 10**8, 0)))
    process("run_knn.py", "t").refused(1, "damaged")
