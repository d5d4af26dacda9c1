"""Label, JSON and CSV files, written so that an earlier file is never left half replaced."""

import io
import os
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from mllabs.support.errors import UsageError
from mllabs.support.running import was_read


def write_files(files: Iterable[tuple[Path, bytes]]) -> None:
    """Write each beside its place, and move them in only when all are whole."""
    files = list(files)
    _check_places([path for path, _ in files if not _is_stream(path)])
    drafts: dict[Path, Path] = {}
    try:
        for path, content in files:
            try:
                if _is_stream(path):
                    path.write_bytes(content)
                    continue
                target = Path(os.path.realpath(path))
                target.parent.mkdir(parents=True, exist_ok=True)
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


def _is_stream(path: Path) -> bool:
    """A device or a pipe cannot be replaced, and loses nothing by being written to."""
    return os.path.exists(path) and not os.path.isfile(path)


def _check_places(paths: list[Path]) -> None:
    """No file that the command read is replaced, and no two outputs share a place."""
    # Letter case is ignored, as the file systems of macOS and Windows ignore it.
    keys = Counter(os.path.realpath(path).casefold() for path in paths)
    for path in paths:
        target = Path(os.path.realpath(path))
        if keys[str(target).casefold()] > 1 or any(
            str(p).casefold() in keys for p in target.parents
        ):
            raise UsageError(f"two outputs would be written to {path}")
        if os.path.isdir(target):
            raise UsageError(f"{path} is a folder")
        with suppress(OSError):  # it is new
            if was_read(status := target.stat()):
                raise UsageError(f"{path} is an input here, and would be overwritten")
            if os.path.samestat(status, os.fstat(1)):
                raise UsageError(f"two outputs would be written to {path}: it is standard output")


def labels_bytes(labels: Iterable[object]) -> bytes:
    return "".join(f"{one_line(str(label))}\n" for label in labels).encode()


def one_line(text: str) -> str:
    return text.replace("\n", "\\n").replace("\r", "\\r")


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
    import csv

    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(rows)
    return text.getvalue().encode()
