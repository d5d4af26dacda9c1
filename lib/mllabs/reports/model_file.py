"""Saved models: a zip of `model.json` and raw arrays. Loading one never runs code from it.

In the JSON, an object is {"type": a name from TYPES, "state": its attributes}, so those
attributes are the format. Renaming one needs a new FORMAT_VERSION and a migration here.
"""

import io
import json
import os
import warnings
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mllabs.features import encoders
from mllabs.features.schema import Field, MatrixSchema, TableSchema
from mllabs.models.bernoulli import BernoulliNaiveBayes
from mllabs.models.classifier import Classifier
from mllabs.models.logistic import LogisticRegression
from mllabs.models.multinomial import MultinomialNaiveBayes
from mllabs.models.naive_bayes import NaiveBayes
from mllabs.models.neighbors import NearestNeighbors
from mllabs.models.regularized_logistic import RegularizedLogistic
from mllabs.models.softmax import SoftmaxRegression
from mllabs.parsers.text import read_bytes
from mllabs.reports.files import write_files
from mllabs.support import limits
from mllabs.support.arrays import Array, Ints, check_sparse, csr, is_sparse
from mllabs.support.errors import FileError, Note, UsageError
from mllabs.tables.examples import Source

FORMAT, FORMAT_VERSION = "mllabs-model", 1
TYPES = {
    kind.__name__: kind
    for kind in (
        *(NaiveBayes, MultinomialNaiveBayes, BernoulliNaiveBayes, NearestNeighbors),
        *(LogisticRegression, RegularizedLogistic, SoftmaxRegression),
        *(
            encoders.Encoder,
            encoders.VectorEncoder,
            encoders.CountEncoder,
            encoders.PresenceEncoder,
        ),
        *(TableSchema, MatrixSchema, Field),
    )
}


class SavedModel(NamedTuple):
    model: Classifier
    source: Source | None = None  # the training file's columns
    rows: Ints | None = None  # the rows of that file that were used, if some were not


def save_model(model: Classifier, path: str | os.PathLike[str]) -> None:
    write_files([(Path(path), model_bytes(SavedModel(model)))])


def load_model(path: str | os.PathLike[str]) -> Classifier:
    return read_model(Path(path)).model


def model_bytes(saved: SavedModel) -> bytes:
    if TYPES.get(type(saved.model).__name__) is not type(saved.model) or not hasattr(
        saved.model, "classes_"
    ):
        raise UsageError("only a trained classifier of mllabs itself can be saved")
    arrays: list[Array] = []
    content = {name: _encoded(part, arrays) for name, part in saved._asdict().items()}
    manifest = {"format": FORMAT, "version": FORMAT_VERSION, **content}
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:  # a bare ZipInfo has no date, so bytes repeat
        archive.writestr(zipfile.ZipInfo("model.json"), json.dumps(manifest, allow_nan=False))
        for number, array in enumerate(arrays):
            archive.writestr(zipfile.ZipInfo(f"{number}.bin"), array.tobytes())
    return file.getvalue()


def _encoded(value: Any, arrays: list[Array]) -> Any:
    if is_sparse(value):
        parts = [_encoded(part, arrays) for part in (value.data, value.indices, value.indptr)]
        return {"sparse": parts, "shape": _encoded(value.shape, arrays)}
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "biuf":
            return {"labels": value.tolist()}
        arrays.append(value)
        return {"array": len(arrays) - 1, "dtype": value.dtype.str, "shape": value.shape}
    if type(value).__name__ in TYPES:
        state = {
            name: _encoded(part, arrays) for name, part in vars(value).items() if name[0] != "_"
        }
        return {"type": type(value).__name__, "state": state}
    if isinstance(value, list | tuple | range):
        return [_encoded(item, arrays) for item in value]
    return value.item() if isinstance(value, np.generic) else value


def read_model(path: Path) -> SavedModel:
    content = read_bytes(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        members = archive.infolist()
        # Members that are packed, or that overlap, could unfold to any size.
        if any(m.compress_type for m in members) or sum(m.file_size for m in members) > len(
            content
        ):
            raise ValueError("its parts are compressed")
        manifest = json.loads(archive.read("model.json"))
        if manifest["format"] != FORMAT or manifest["version"] < 1:
            raise ValueError("it has another format")
        if (version := manifest["version"]) <= FORMAT_VERSION:
            model, source, rows = (_decoded(manifest[part], archive) for part in SavedModel._fields)
            return _checked(SavedModel(model, source and Source(*source), rows))
    except Exception as error:  # whatever a damaged file trips over, the answer is the same
        raise FileError(path, f"damaged, or not an mllabs model ({error})") from None
    cause = (
        f"its format version is {version}, newer than the {FORMAT_VERSION} that this mllabs reads"
    )
    raise FileError(path, f"{cause}; upgrade mllabs")


def _decoded(value: Any, archive: zipfile.ZipFile) -> Any:
    if isinstance(value, list):
        return [_decoded(item, archive) for item in value]
    if not isinstance(value, dict):
        return value
    if "labels" in value:
        return np.array(value["labels"])
    if "array" in value:
        if np.dtype(value["dtype"]).kind not in "biuf":
            raise ValueError("an array does not hold numbers")
        stored = archive.NameToInfo.pop(f"{value['array']}.bin")  # each is used once
        return np.frombuffer(archive.read(stored), value["dtype"]).reshape(value["shape"]).copy()
    if "sparse" in value:
        matrix = csr(tuple(_decoded(value["sparse"], archive)), shape=tuple(value["shape"]))
        check_sparse(matrix)
        return matrix
    instance: Any = object.__new__(TYPES[value["type"]])
    for name, part in value["state"].items():
        if name.startswith("_") or callable(getattr(instance, name, None)):
            raise ValueError(f"{name} is not an attribute of a model")
        setattr(instance, name, _decoded(part, archive))
    if not all(hasattr(instance, field.name) for field in fields(instance)):
        raise ValueError(f"a {value['type']} is incomplete")
    return instance


def _checked(saved: SavedModel) -> SavedModel:
    """Predict a blank row, so that parts which do not fit together fail here and not later."""
    model, schema = saved.model, saved.model.encoder_.schema_
    model.check_settings()
    if schema.width > limits.COLUMNS or getattr(schema, "size", 0) > limits.CLASSES:
        raise ValueError("it claims too many columns")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", Note)
        probabilities = model.predict_proba(np.full((1, schema.width), np.nan))
    if probabilities.shape != (1, *model.classes_.shape) or np.isnan(probabilities).any():
        raise ValueError("its classes do not fit its parameters")
    texts = []
    for field in getattr(schema, "fields", []):
        texts += [field.name, field.kind, *field.values]
    if source := saved.source:
        texts += [*source.names, *source.features, source.label]
    if (source and len(source.features) != schema.width) or set(map(type, texts)) - {str}:
        raise ValueError("its columns do not fit its parameters")
    return saved
