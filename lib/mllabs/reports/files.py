"""Label, JSON and CSV files, written so that an earlier file is never left half replaced."""

import io
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any


def write_files(files: Mapping[Path, bytes]) -> None:
    """Write each beside its place, and move them in only when all are whole."""
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            try:
                if path.exists() and not path.is_file():  # a device or pipe cannot be replaced
                    path.write_bytes(content)
                    continue
                path.parent.mkdir(parents=True, exist_ok=True)
                target = Path(os.path.realpath(path))
                draft = target.with_name(f".mllabs-{os.urandom(6).hex()}.tmp")
                drafts[draft] = target
                draft.write_bytes(content)
                if target.exists():
                    draft.chmod(target.stat().st_mode)
            except OSError as error:
                raise OSError(error.errno, f"cannot write it ({error.strerror})", path) from None
        for draft, target in drafts.items():
            draft.replace(target)
    finally:
        for draft in drafts:
            with suppress(OSError):
                draft.unlink()


def labels_bytes(labels: Iterable[object]) -> bytes:
    return "".join(f"{one_line(str(label))}\n" for label in labels).encode()


def one_line(text: str) -> str:
    return text.replace("\n", "\\n").replace("\r", "\\r")


def savePredictions(predictions: Any, path: Any) -> None:
    """One label a line, in order, with LF line ends. The path may also come first."""
    if isinstance(predictions, str | os.PathLike):
        predictions, path = path, predictions
    write_files({Path(path): labels_bytes(predictions)})


def json_text(value: object, indent: int | None = None) -> str:
    import json

    return json.dumps(value, indent=indent, allow_nan=False, default=lambda array: array.tolist())


def json_bytes(value: object, indent: int | None = None) -> bytes:
    """Without `indent`, the bytes of json.dump, which is what the course's files hold."""
    return (json_text(value, indent) + "\n" * bool(indent)).encode()


def csv_bytes(rows: Iterable[Sequence[object]], separator: str = ",") -> bytes:
    """The caller guards any text that a spreadsheet could run: see spelling.guard_formula."""
    import csv

    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
