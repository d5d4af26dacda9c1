"""The checks on a lab's positional arguments."""

import math
import os
from collections.abc import Sequence
from pathlib import Path

from mllabs.support.errors import UsageError, quoted
from mllabs.tables.spelling import PLAIN_NUMBER


def check_argument_count(arguments: Sequence[str], *allowed: int) -> None:
    if len(arguments) not in allowed:
        raise UsageError("incorrect number of arguments")


def dataset_and_rest(arguments: Sequence[str]) -> tuple[str, Sequence[str]]:
    check_argument_count(arguments[:1], 1)
    return dataset_name(arguments[0]), arguments[1:]


def dataset_name(name: str) -> str:
    """The name becomes part of an output path, so it may not be a path itself."""
    if name.startswith("--"):
        raise UsageError(f"this script takes no options, such as {quoted(name)}")
    if name in ("", ".", "..") or any(mark in name for mark in "/\\:") or not name.isprintable():
        raise UsageError(f"the dataset must be a plain name, not the path {quoted(name)}")
    return name


def positive_number(text: str, name: str) -> float:
    if not (PLAIN_NUMBER.fullmatch(text.strip()) and 0 < float(text) < math.inf):
        raise UsageError(f"{name} must be a number greater than 0, not {quoted(text)}")
    return float(text)


def positive_integer(text: str, name: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 19 and int(text)):
        raise UsageError(f"{name} must be a whole number greater than 0, not {quoted(text)}")
    return int(text)


def input_file(folder: Path, stem: str, *suffixes: str) -> Path:
    """The file with the first suffix that exists, in either letter case."""
    for suffix in suffixes:
        for spelled in suffix, suffix.upper(), suffix.title():
            if os.path.isfile(path := folder / (stem + spelled)):
                return path
    others = "".join(f", nor {stem}{suffix}" for suffix in suffixes[1:])
    hint = "" if os.path.isdir(folder) else ". `mllabs init .` puts the samples in input/"
    raise UsageError(f"the file {folder / (stem + suffixes[0])} does not exist{others}{hint}")
