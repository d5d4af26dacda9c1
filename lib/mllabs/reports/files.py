"""The content of label, JSON and CSV files."""

import csv
import io
import os
from collections.abc import Iterable, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from mllabs.support.errors import note, printable
from mllabs.support.writing import write_files


def labels_bytes(labels: Iterable[object]) -> bytes:
    return "".join(f"{printable(str(label))}\n" for label in labels).encode()


def with_gaps[Row](rows: Iterable[Row], gaps: Sequence[int], empty: Row) -> list[Row]:
    """With an empty row wherever the input had one, so that they paste beside it."""
    rest, spaced, done = iter(rows), [], 0
    for above in gaps:
        spaced += [*islice(rest, above - done), empty]
        done = above
    return [*spaced, *rest]


def write_results(pictures: dict[Path, bytes], others: Iterable[tuple[Path, bytes]] = ()) -> None:
    """All or none of them. The user did not name the pictures, so a note says where they are."""
    write_files([*pictures.items(), *others])
    if pictures:
        note(f"drew {' and '.join(map(str, pictures))}")


def savePredictions(predictions: Any, path: Any) -> None:
    """One label a line, in order, with LF line ends. The path may also come first."""
    if isinstance(predictions, str | os.PathLike):
        predictions, path = path, predictions
    write_files([(Path(path), labels_bytes(predictions))])


def json_text(value: object, indent: int | None = None) -> str:
    import json

    return json.dumps(value, indent=indent, allow_nan=False, default=lambda array: array.tolist())


def json_bytes(value: object, indent: int | None = None) -> bytes:
    """Without `indent`, the bytes of json.dump, which is what the course's files hold."""
    return (json_text(value, indent) + "\n" * bool(indent)).encode()


def csv_bytes(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """The caller guards any text that a spreadsheet could run: see spelling.guard_formula."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
