"""Fuzz one reader with atheris: `python3 scripts/fuzz.py TARGET CORPUS -max_total_time=60`.

CORPUS is a folder of small example files, to which atheris adds. Anything but a result or a
DataError is a fault.
"""

import io
import sys
import tempfile
import warnings
import zipfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["mllabs", "arff"]):
    from mllabs.estimators.model_file import read_model
    from mllabs.estimators.naive_bayes import NaiveBayes
    from mllabs.parsers import enron, messages, points
    from mllabs.parsers.arff import reader as arff_file
    from mllabs.parsers.formats import read_table
    from mllabs.parsers.matlab import reader as matlab
    from mllabs.support.errors import DataError
    from mllabs.tables.examples import training_examples
    from mllabs.tables.table import Table

FIXTURES = Path(__file__).resolve().parent.parent / "tests" / "fixtures"


def learn(table: Table) -> None:
    examples, _ = training_examples(table)
    NaiveBayes().fit(examples.X, examples.labels.codes).predict(examples.X)


def corpus(path: Path) -> None:
    for read in enron.read_vocabulary, enron.read_documents:
        with suppress(DataError):
            read(path)
    enron.read_labels(path, enron.read_documents(path).ids)


def model(path: Path) -> None:
    """The input is the manifest. Changed bytes in the zip itself only meet its checksums."""
    manifest, content = path.read_bytes(), io.BytesIO()
    name = "knn" if b"Nearest" in manifest else "nb" if b'"NaiveBayes' in manifest else "logistic"
    with (
        zipfile.ZipFile(FIXTURES / f"version1_{name}.model") as old,
        zipfile.ZipFile(content, "w") as new,
    ):
        for member in old.namelist():
            new.writestr(member, manifest if member == "model.json" else old.read(member))
    path.write_bytes(content.getvalue())
    read_model(path).model.predict(read_table(FIXTURES / "customers.csv"))


TARGETS: dict[str, Callable[[Path], object]] = {
    "csv": lambda path: learn(read_table(path)),
    "arff": lambda path: learn(arff_file.read_arff(path)),
    "messages": messages.read_messages,
    "enron": corpus,
    "mat": lambda path: matlab.MatFile(path).training(),
    "points": points.read_points,
    "model": model,
}


def main() -> None:
    read = TARGETS[sys.argv.pop(1)]
    warnings.simplefilter("ignore")
    warnings.simplefilter("error", RuntimeWarning)
    with tempfile.TemporaryDirectory() as folder:

        def attempt(data: bytes) -> None:
            Path(folder, "file").write_bytes(data)
            with suppress(DataError):
                read(Path(folder, "file"))

        atheris.Setup(sys.argv, attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
