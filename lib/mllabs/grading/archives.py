"""Copying what a student handed in, loose or zipped, into a scratch folder."""

import os
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import IO, NamedTuple

from mllabs.grading.answers import SKIPPED, SUFFIXES, Name
from mllabs.support import limits
from mllabs.support.errors import quoted
from mllabs.support.running import mark_as_read

Stamp = tuple[int, ...]  # the site's number for the upload, or 0, and then any archives' dates
# What zipfile raises for a damaged, encrypted or unknown archive.
DAMAGE = zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError
VERSION = r"(.+?)(?:-(\d{1,2})| ?\((\d{1,2})\))(\.[A-Za-z]\w*)"
HANDED_IN = *SUFFIXES, ".py", ".ipynb", ".zip"
ENVIRONMENTS = "__pycache__", "node_modules", "site-packages"


class Entry(NamedTuple):
    name: Name
    size: int
    open: Callable[[], IO[bytes]]
    stamp: Stamp = (0,)


class Refused(ValueError):
    """An archive or a folder that is beyond a limit, or points outside itself."""


def is_clutter(part: str) -> bool:
    return part in (*SKIPPED, *ENVIRONMENTS) or (part.startswith(".") and part != "..")


def folder_entries(top: Path) -> Iterator[Entry]:
    """Links are left out, since one could point at the key."""
    for parent, folders, files in os.walk(top):
        folders[:] = sorted(folder for folder in folders if not is_clutter(folder))
        for path in (Path(parent, name) for name in sorted(files)):
            if os.path.isfile(path) and not path.is_symlink():
                yield file_entry(path, Name(path.relative_to(top).as_posix()))
        yield _folder_entry(Path(parent).relative_to(top).as_posix())


def _folder_entry(name: str) -> Entry:
    """A hidden file, which is never unpacked. It keeps a student whose folder is empty."""
    return Entry(Name(name, ".folder"), 0, BytesIO)


def file_entry(path: Path, name: Name) -> Entry:
    mark_as_read(status := path.stat())
    return Entry(name, status.st_size, lambda: path.open("rb"))


def zip_entries(archive: zipfile.ZipFile) -> Iterator[Entry]:
    """A link in an archive is read as a plain file that holds its target's name."""

    def open_member(member: zipfile.ZipInfo) -> IO[bytes]:
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refused("its kind of compression cannot be read within a limit")
        return archive.open(member)

    for member in archive.infolist():
        name = member.filename.replace("\\", "/")
        entry = Entry(
            Name(name), member.file_size, partial(open_member, member), (0, *member.date_time)
        )
        yield _folder_entry(name) if name.endswith("/") else entry


def versions_note(count: int, name: Name, latest: Name) -> str:
    return f"of {count} versions of {quoted(name, 80)}, the later is graded: {quoted(latest, 80)}"


def latest_versions(
    entries: list[Entry], known: set[str], notes: list[str], renames: bool = False
) -> list[Entry]:
    """Of zoo.labels, zoo-1.labels and zoo (2).labels, the last gets the first one's name. Unless a
    site `renames` every repeated upload, that name must be `known`, or be there too."""
    present, versions = {entry.name for entry in entries}, defaultdict(list)
    for entry in (entry for entry in entries if not is_clutter(entry.name.name or ".")):
        first, numbers = entry.name, list[int]()
        while first.name not in known and (match := re.fullmatch(VERSION, first.name)):
            first, numbers = (
                first.with_name(match[1] + match[4]),
                [int(match[2] or match[3]), *numbers],
            )
        if not (renames or first.name in known or (first in present and first.suffix in HANDED_IN)):
            first, numbers = entry.name, []
        versions[first].append((numbers, entry))
    latest = []
    for name, found in versions.items():
        _, entry = max(reversed(found), key=lambda version: (version[0], version[1].stamp))
        latest.append(entry._replace(name=name))
        if len(found) > 1:
            doubt = ", going by the names, though another has a later number or date"
            is_last = entry.stamp == max(other.stamp for _, other in found)
            notes.append(versions_note(len(found), name, entry.name) + doubt * (not is_last))
    return latest


class Unpacker:
    """One student's files. An archive becomes a folder of its name, or else is left out whole."""

    def __init__(self, wanted: Callable[[Name], bool], known: set[str]) -> None:
        self.wanted, self.known = wanted, known
        self.notes: list[str] = []
        self._bytes, self._files = limits.UNPACKED_BYTES, limits.UNPACKED_FILES

    def unpack(self, entries: Iterable[Entry], folder: Path) -> dict[Name, Stamp]:
        """Returns each file that was written, with its stamp."""
        folder.mkdir(parents=True)
        stamps: dict[Name, Stamp] = {}
        try:
            files = list(self._read(entries, depth=0))
        except DAMAGE as error:
            self.notes.append(f"the submission is left out: {_cause(error)}")
            return stamps
        for entry, content in files:
            try:
                (folder / entry.name).parent.mkdir(parents=True, exist_ok=True)
                (folder / entry.name).write_bytes(content)
                (folder / entry.name).chmod(0o755)  # a command may name a script
                stamps[entry.name] = entry.stamp
            except (OSError, ValueError) as error:
                self.notes.append(f"{quoted(entry.name, 80)} is left out: {_cause(error)}")
        return stamps

    def _read(self, entries: Iterable[Entry], depth: int) -> Iterator[tuple[Entry, bytes]]:
        kept = []
        for entry in entries:
            name = entry.name
            if name.is_absolute() or ".." in name.parts or re.match("[A-Za-z]:", str(name)):
                raise Refused(f"{quoted(name, 80)} points outside it")
            is_wanted = name.suffix.lower() == ".zip" or self.wanted(name)
            kept += [entry] * (is_wanted and not any(map(is_clutter, name.parts)))
        for entry in latest_versions(kept, self.known, self.notes):
            name, suffix = entry.name, entry.name.suffix.lower()
            if suffix == ".zip":
                yield from self._read_archive(entry, depth + 1)
            elif entry.size <= limits.SUBMISSION_BYTES:
                yield entry, self._content(entry)
            elif suffix in SUFFIXES:  # anything else of that size is data, which is not needed
                most = limits.SUBMISSION_BYTES
                self.notes.append(f"{quoted(name, 80)} is above the limit of {most:,} bytes")

    def _read_archive(self, entry: Entry, depth: int) -> list[tuple[Entry, bytes]]:
        try:
            if depth > limits.NESTED_ARCHIVES:
                raise Refused(f"archives may be nested only {limits.NESTED_ARCHIVES} deep")
            with zipfile.ZipFile(BytesIO(self._content(entry))) as archive:
                members = list(self._read(zip_entries(archive), depth))
        except DAMAGE as error:
            self.notes.append(f"the archive {quoted(entry.name, 80)} is left out: {_cause(error)}")
            return []
        return [
            (
                member._replace(name=entry.name / member.name, stamp=entry.stamp + member.stamp),
                content,
            )
            for member, content in members
        ]

    def _content(self, entry: Entry) -> bytes:
        if entry.size > self._bytes or not self._files:
            most = f"{limits.UNPACKED_BYTES:,} bytes or {limits.UNPACKED_FILES:,} files"
            raise Refused(f"it is above the limit of {most}")
        self._bytes, self._files = self._bytes - entry.size, self._files - 1
        with entry.open() as file:
            return file.read(entry.size)  # and no more, whatever the archive really holds


def _cause(error: Exception) -> str:
    if isinstance(error, Refused):
        return str(error)
    return f"it cannot be read ({quoted(getattr(error, 'strerror', None) or error, 80)})"
