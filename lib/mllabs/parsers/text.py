"""Files as bytes and as text, within the limits."""

import os
from pathlib import Path
from typing import Any

from mllabs.support import limits
from mllabs.support.errors import FileError
from mllabs.support.running import mark_as_read, worded

PathLike = str | os.PathLike[str]


def admit(path: Path, most: int = limits.FILE_BYTES) -> None:
    """Every reader starts here, so that no command writes over a file that it read."""
    mark_as_read(status := path.stat())
    if status.st_size > most:
        raise FileError(path, f"the file has {status.st_size:,} bytes, above the limit of {most:,}")


def read_bytes(path: Path) -> bytes:
    admit(path)
    return path.read_bytes()


def read_text(path: Path, encoding: str = "utf-8") -> str:
    return decode(read_bytes(path), path, encoding)


def decode(data: bytes, path: Path, encoding: str = "utf-8", errors: str = "strict") -> str:
    """The text with LF line ends and no byte-order mark."""
    try:
        text = data.decode(encoding, errors)
    except UnicodeDecodeError as error:
        line = len((data[: error.start] + b".").splitlines())
        raise not_encoded(path, encoding, line) from None
    if "\r" in text:  # Python's csv module on Windows writes CR CR LF, unless it is told not to
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if (position := text.find("\0")) >= 0:
        cause = f"a NUL byte, so this is UTF-16 or not a text file. {encoding_advice('utf-16')}"
        raise FileError(path, cause, line_at(text, position))
    _check_line_lengths(text, path)
    return text.removeprefix("\ufeff")


def not_encoded(path: Path, encoding: str, line: int) -> FileError:
    return FileError(path, f"the text is not {encoding.upper()}. {encoding_advice()}", line)


def encoding_advice(example: str = "cp1252") -> str:
    option = worded("--encoding where the command has it", "encoding= where the function has it")
    return f"Save it as UTF-8, or name its encoding, such as {example}, with {option}"


def line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _check_line_lengths(text: str, path: Path) -> None:
    start, longest = 0, limits.LINE_CHARACTERS
    while len(text) - start > longest:
        end = text.rfind("\n", start, start + longest + 1)
        if end < 0:
            cause = f"the line is above the limit of {longest:,} characters"
            raise FileError(path, cause, line_at(text, start))
        start = end + 1


def parse_json(text: str, path: Path) -> Any:
    import json

    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise FileError(path, f"not valid JSON ({error.msg})", error.lineno) from None
    except RecursionError, ValueError:
        raise FileError(path, "the JSON nests too deeply or has too long a number") from None
