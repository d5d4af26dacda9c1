"""What is known about the command that is running. A caller from Python has none."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

_files_read: list[set[tuple[int, int]]] = []  # an entry for each command, since they can nest


@contextmanager
def as_command() -> Iterator[None]:
    _files_read.append(set())
    try:
        yield
    finally:
        _files_read.pop()


def worded(for_command: str, for_python: str) -> str:
    """The advice that this caller can follow."""
    return for_command if _files_read else for_python


def mark_as_read(file: os.stat_result) -> None:
    """By device and inode, which every spelling of its path and every link share."""
    for files in _files_read:
        files.add((file.st_dev, file.st_ino))


def was_read(file: os.stat_result) -> bool:
    return any((file.st_dev, file.st_ino) in files for files in _files_read)
