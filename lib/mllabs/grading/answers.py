"""Finding and reading the label and JSON files of a key or a submission. Nothing is run."""

import json
import os
import unicodedata
from contextlib import suppress
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from mllabs.grading.label_files import LabelFile
from mllabs.parsers.text import admit, decode, parse_json
from mllabs.support import limits
from mllabs.support.errors import FileError, quoted
from mllabs.support.running import mark_as_read

Name = PurePosixPath  # of a file within a key or a submission
SUFFIXES = ".labels", ".json"
SKIPPED = "input", "__MACOSX"
DEEPEST = 5


def answer_files(folder: Path) -> list[PurePosixPath]:
    """Label and JSON files below the folder, but for hidden ones and the labs' input."""
    found = []
    for parent, folders, files in os.walk(folder):
        place = PurePosixPath(Path(parent).relative_to(folder).as_posix())
        shallow = len(place.parts) < DEEPEST
        folders[:] = [f for f in folders if shallow and f[0] != "." and f not in SKIPPED]
        found += [place / f for f in files if f.lower().endswith(SUFFIXES) and f[0] != "."]
    return sorted(found)


def protect_answers(places: list[Path]) -> None:
    """Where grading stops before it has read them, the answers are inputs all the same."""
    for place in places:
        for path in [place, *(place / name for name in answer_files(place))]:
            with suppress(OSError):
                mark_as_read(path.stat())


def same_file_names(wanted: PurePosixPath, present: list[PurePosixPath]) -> list[PurePosixPath]:
    """Those present that could be the wanted one: one path ends in the other, in any case."""
    if wanted in present:
        return [wanted]

    def ends_alike(other: PurePosixPath) -> bool:
        from_the_end = zip(wanted.parts[::-1], other.parts[::-1], strict=False)
        return all(a.lower() == b.lower() for a, b in from_the_end)

    return list(filter(ends_alike, present))


def read_content(path: Path, inside: Path | None = None) -> bytes:
    """A link may not lead out of the folder `inside`: it could point at the key."""
    if inside and not Path(os.path.realpath(path)).is_relative_to(os.path.realpath(inside)):
        raise FileError(path, "it is a link to a file outside the submission")
    if not path.is_file():
        cause = "it is not a regular file" if os.path.lexists(path) else "the file is missing"
        raise FileError(path, cause)
    admit(path, limits.SUBMISSION_BYTES)
    return path.read_bytes()


def parse_answer(content: bytes, name: PurePath) -> Any:
    """The value of a JSON file, or a LabelFile for any other name."""
    path = Path(name)
    try:
        # Python on Windows can write CR CR LF, and PowerShell's > writes UTF-16 with its mark.
        text = content.decode(json.detect_encoding(content))
        text = unicodedata.normalize("NFC", decode(text.encode(), path))
    except FileError, UnicodeError:
        start = quoted(content[:12].hex(" "))
        raise FileError(path, f"it is not UTF-8 or UTF-16 text: it starts {start}") from None
    if not text.strip():
        raise FileError(path, "the file is empty")
    return parse_json(text, path) if name.suffix.lower() == ".json" else LabelFile(text.rstrip())
