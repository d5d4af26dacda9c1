"""Good .mat files are read, or get their true cause. Octave 7.3 wrote those in fixtures/octave,
and a fuzzer then changed no_characters.mat."""

import struct
from pathlib import Path

import numpy as np
import pytest
import scipy.io

from helpers import ROOT, write
from mllabs.parsers.matlab.reader import MatFile

CASES, OCTAVE = ROOT / "tests" / "cases" / "files", ROOT / "tests" / "fixtures" / "octave"
BY_MATLAB = sorted((Path(scipy.io.__file__).parent / "matlab/tests/data").glob("test*.mat"))


@pytest.mark.parametrize(
    ("path", "labels"),
    [
        (CASES / "char_labels.mat", "a b b"),
        (OCTAVE / "char3_v6.mat", "a b b"),
        (OCTAVE / "others6.mat", "1 1 2 2"),
        (OCTAVE / "row.mat", "a b a b"),
        (OCTAVE / "cellempty.mat", "a horse bird"),
        (OCTAVE / "cellnum.mat", "1 1 2 2"),
        (OCTAVE / "uni.mat", "é ü é ü"),
        (OCTAVE / "v4.mat", "cat bird cat bird"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_labels(path, labels):
    examples = MatFile(path).training()
    assert [examples.labels.values[code] for code in examples.labels.codes] == labels.split()
    assert examples.X.shape == (len(labels.split()), 2)


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        (CASES / "octave_text.mat", "-v7"),
        (OCTAVE / "bin.mat", "-v7"),
        (OCTAVE / "zip.mat", "-v7"),
        (OCTAVE / "d3b.mat", "data has 3 dimensions, 2 by 3 by 4"),
        (OCTAVE / "struct.mat", "data is a struct"),
        (OCTAVE / "nested.mat", "nested cells"),
        (OCTAVE / "splog.mat", "sparse logical"),
    ],
    ids=lambda value: getattr(value, "name", ""),
)
def test_causes(mllabs, path, cause):
    for call in ["describe"], ["evaluate", "nb"]:
        (outcome := mllabs(*call, path)).refused(1, cause)
        assert "damaged" not in outcome.err


@pytest.mark.parametrize(("name", "cause"), [(b"extra", ""), (b"labels", "a categorical")])
def test_an_object_harms_only_itself(mllabs, name, cause):
    """MATLAB stores a string or a table with the class 17, and no dimensions."""
    scipy.io.savemat("t.mat", {"data": np.eye(2), "labels": [1, 2]})
    content = struct.pack("<6I8s", 6, 8, 17, 0, 1, len(name), name)
    saved = Path("t.mat").read_bytes()
    write("t.mat", saved[:128] + struct.pack("<2I", 14, len(content)) + content + saved[128:])
    outcome = mllabs("describe", "t.mat")
    assert outcome.status == bool(cause) and cause in outcome.err


@pytest.mark.parametrize(
    "path", [p for p in BY_MATLAB if "hdf5" not in p.name], ids=lambda p: p.stem
)
def test_variables_are_listed_as_scipy_lists_them(path):
    if "matlabstring" in path.name:  # objects, which whosmat fails on
        assert set(MatFile(path).declared) - {""} == {"matstring1", "matstring2"}
        return
    listed = scipy.io.whosmat(path, chars_as_strings=False)
    found = {
        name or "__function_workspace__": v.shape for name, v in MatFile(path).declared.items()
    }
    assert found == {name: shape for name, shape, _ in listed}


def test_labels_that_hold_fewer_characters_than_they_declare(mllabs):
    mllabs("describe", OCTAVE / "no_characters.mat").refused(1, "for each row")
