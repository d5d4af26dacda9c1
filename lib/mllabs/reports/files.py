"""The content of label, JSON and CSV files."""

import os
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from mllabs.support.errors import note, printable
from mllabs.support.writing import Content, write_files


def labels_bytes(labels: Iterable[object]) -> bytes:
    return "".join(f"{printable(str(label))}\n" for label in labels).encode()


def with_gaps(lines: Iterable[str], gaps: Sequence[int], empty: str = "") -> Iterator[str]:
    """With an empty row wherever the input had one, so that they paste beside it."""
    rest, done = iter(lines), 0
    for above in gaps:
        yield from islice(rest, above - done)
        yield empty
        done = above
    yield from rest


def write_results(pictures: dict[Path, bytes], others: Iterable[tuple[Path, Content]] = ()) -> None:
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


def csv_cell(text: str, separator: str) -> str:
    """The caller guards any text that a spreadsheet could run: see spelling.guard_formula."""
    is_plain = not (separator in text or '"' in text or "\n" in text or "\r" in text)
    return text if is_plain else '"' + text.replace('"', '""') + '"'


def csv_line(cells: Iterable[object], separator: str = ",") -> str:
    return separator.join(csv_cell(str(cell), separator) for cell in cells)
