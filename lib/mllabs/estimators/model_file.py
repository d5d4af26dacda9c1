"""Saved models: arrays as `np.savez` writes them, and a `model.json` that names them.

docs/model-files.md lists the fields. Loading a file never runs code from it.
"""

import io
import json
import warnings
import zipfile
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mllabs.estimators import ESTIMATORS, estimator_class
from mllabs.estimators.classifier import Classifier
from mllabs.estimators.migrations import migrated
from mllabs.features.schema import Field, MatrixSchema, TableSchema
from mllabs.parsers.text import PathLike, read_bytes
from mllabs.support import limits
from mllabs.support.arrays import Array, Ints, check_sparse, csr, is_sparse
from mllabs.support.errors import FileError, Note, UsageError
from mllabs.support.writing import write_files
from mllabs.tables.examples import Source

FORMAT, FORMAT_VERSION = "mllabs-model", 4


class SavedModel(NamedTuple):
    model: Classifier
    source: Source | None = None  # the training file's columns
    rows: Ints | None = None  # the rows of that file that were used, if some were not


def save_model(model: Classifier, path: PathLike) -> None:
    write_files([(Path(path), model_bytes(SavedModel(model)))])


def load_model(path: PathLike) -> Classifier:
    return read_model(Path(path)).model


def model_bytes(saved: SavedModel) -> bytes:
    model, name = saved.model, type(saved.model).__name__
    is_ours = name in ESTIMATORS and estimator_class(name) is type(model)
    if not (is_ours and hasattr(model, "classes_")):
        raise UsageError("only a trained classifier of mllabs itself can be saved")
    encoder = dict(vars(model.encoder_))
    schema = dict(vars(encoder.pop("schema")))
    if "fields" in schema:  # asdict would copy every word of a vocabulary
        schema["fields"] = list(map(vars, schema["fields"]))
    content = {
        "model": name,
        "settings": model.get_params(),
        "classes": model.classes_,
        "tie_order": model.tie_order_.tolist(),
        "schema": schema,
        "encoder": encoder,
        "learned": model.learned._asdict(),
        "source": saved.source and saved.source._asdict(),
        "rows": saved.rows,
    }
    arrays, file = dict[str, Any](), io.BytesIO()
    manifest = {"format": FORMAT, "version": FORMAT_VERSION} | _packed(content, "", arrays)
    np.savez(file, **arrays)
    with zipfile.ZipFile(file, "a") as archive:  # a bare ZipInfo has no date, so bytes repeat
        text = json.dumps(manifest, allow_nan=False, default=lambda v: np.asarray(v).tolist())
        archive.writestr(zipfile.ZipInfo("model.json"), text)
    return file.getvalue()


def _packed(value: Any, name: str, arrays: dict[str, Array]) -> Any:
    """The value for the JSON, with each array of numbers set aside under its field's name."""
    if is_sparse(value):
        parts = {"data": value.data, "indices": value.indices, "indptr": value.indptr}
        return {"sparse": list(_packed(parts, name, arrays).values()), "shape": value.shape}
    if isinstance(value, dict):
        return {key: _packed(part, f"{name}.{key}", arrays) for key, part in value.items()}
    if isinstance(value, np.ndarray) and value.dtype.kind in "biuf":
        arrays[name[1:]] = value
        return {"array": name[1:]}
    return value


def read_model(path: Path) -> SavedModel:
    content = read_bytes(path)
    try:
        archive = zipfile.ZipFile(io.BytesIO(content))
        # Members that are packed, or that overlap, could unfold to any size.
        if sum(member.file_size for member in archive.infolist()) > len(content):
            raise ValueError("its parts are compressed")
        text = archive.read("model.json")
        head = json.loads(text)
        if head["format"] != FORMAT or head["version"] < 1:
            raise ValueError("it has another format")
        if (version := head["version"]) <= FORMAT_VERSION:
            parts = json.loads(text, object_hook=lambda value: _unpacked(value, archive))
            return _checked(_built(migrated(parts, version)))
    except Exception as error:  # whatever a damaged file trips over, the answer is the same
        raise FileError(path, f"damaged, or not an mllabs model ({error})") from None
    newer = f"newer than the {FORMAT_VERSION} that this mllabs reads"
    raise FileError(path, f"its format version is {version}, {newer}; upgrade mllabs")


def _unpacked(value: dict[str, Any], archive: zipfile.ZipFile) -> Any:
    if "sparse" in value:
        check_sparse(matrix := csr(tuple(value["sparse"]), shape=tuple(value["shape"])))
        return matrix
    if "array" not in value:
        return value
    raw = "dtype" in value  # version 1 has the bare bytes
    stored = archive.read(archive.NameToInfo.pop(f"{value['array']}.{'bin' if raw else 'npy'}"))
    if raw:
        array = np.frombuffer(stored, value["dtype"]).reshape(value["shape"]).copy()
    else:
        array = np.load(io.BytesIO(stored))
    if array.dtype.kind not in "biuf":
        raise ValueError("an array does not hold numbers")
    return array


def _built(parts: dict[str, Any]) -> SavedModel:
    model, schema = _whole(estimator_class(parts["model"]), parts["settings"]), parts["schema"]
    if "fields" in schema:
        schema["fields"] = [_whole(Field, field) for field in schema["fields"]]
    schema = _whole(TableSchema if "fields" in schema else MatrixSchema, schema)
    encoder = _whole(type(model._encoder()), parts["encoder"] | {"schema": schema})
    model.keep(encoder, model.Learned(**parts["learned"]))
    model.classes_, model.tie_order_ = np.array(parts["classes"]), np.array(parts["tie_order"])
    return SavedModel(model, parts["source"] and Source(**parts["source"]), parts["rows"])


def _whole(kind: Any, values: dict[str, Any]) -> Any:
    """A default may change between releases, so none may stand in for a stored field."""
    if values.keys() != {field.name for field in fields(kind)}:
        raise ValueError(f"a {kind.__name__} lacks a field, or has an unknown one")
    return kind(**values)


def _checked(saved: SavedModel) -> SavedModel:
    """Predict a blank row, so that parts which do not fit together fail here and not later."""
    (model, source, _), schema = saved, saved.model.encoder_.schema
    if schema.width > limits.COLUMNS or getattr(schema, "size", 0) > limits.CLASSES:
        raise ValueError("it claims too many columns")
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        warnings.simplefilter("ignore", Note)
        (probabilities,) = model.predict_proba(np.full((1, schema.width), np.nan))
    in_order = sorted(model.tie_order_.tolist()) == list(range(len(probabilities)))
    if probabilities.shape != model.classes_.shape or np.isnan(probabilities).any() or not in_order:
        raise ValueError("its classes do not fit its parameters")
    texts = [*source.names, *source.features, source.label] if source else []
    for field in schema.fields if isinstance(schema, TableSchema) else []:
        texts += [field.name, field.kind, *field.values]
    if (source and len(source.features) != schema.width) or set(map(type, texts)) - {str}:
        raise ValueError("its columns do not fit its parameters")
    return saved
