"""Students' work made ready for marking, and finding a part's file in it."""

import filecmp
import os
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, NamedTuple

from mllabs.grading.answers import SUFFIXES, Name, answer_files, same_file_names
from mllabs.grading.archives import (
    DAMAGE,
    Stamp,
    Unpacker,
    file_entry,
    folder_entries,
    versions_note,
    zip_entries,
)
from mllabs.grading.assignment import Assignment
from mllabs.grading.exports import Student, is_export, students_of
from mllabs.grading.parts import LAB_FOLDERS, FilePart, Mark, failed
from mllabs.support.errors import UsageError, note, quoted
from mllabs.support.progress import progress
from mllabs.support.running import mark_as_read


class Work(NamedTuple):
    student: Student
    folder: Path
    stamps: dict[Name, Stamp]  # of its files

    def mark(self, part: FilePart, wanted: set[Name]) -> Mark:
        """`wanted` has the file of every part."""
        named = [file for file in self.stamps if file.name.lower() == part.file.name.lower()]
        # Two labs write files of one name, so a file in the other's folder is not this answer.
        elsewhere = LAB_FOLDERS - {part.home} if part.home in LAB_FOLDERS else set()
        versions = [
            f for f in named if f.parent.name not in elsewhere and self._is_for(f, part, wanted)
        ]
        found = self._best(versions, part)
        if len(found) == 1:
            if len(versions) > 1 and not self.student.in_place:
                self.student.notes.append(self._choice(versions, found[0], part))
            return part.mark(self.folder / found[0], inside=self.folder)
        alike = quoted(", ".join(map(str, found or named)), 120)
        if found:
            return failed(
                part, f"several files could be meant, and none is known to be later: {alike}"
            )
        others = ", ".join(str(e.name) for e in self.student.entries if e.name.name[:1] != ".")
        hint = f"; {alike} is in the wrong folder" if named else f"; there is {quoted(others, 80)}"
        return failed(part, "the file is missing" + hint * bool(named or others))

    def _is_for(self, file: Name, part: FilePart, wanted: set[Name]) -> bool:
        """What was unpacked may lie in any folder, if no other part has a file of that name."""
        namesakes = [other for other in wanted if other.name.lower() == file.name.lower()]
        if len(namesakes) == 1 and not self.student.in_place:
            return True
        return same_file_names(file, namesakes) == [part.file]

    def _best(self, files: list[Name], part: FilePart) -> list[Name]:
        """The last upload, then the place that the lab gives, then the latest date."""
        files = _greatest(files, lambda file: self.stamps[file][0])
        files = _greatest(files, lambda file: (file == part.file, file.parent.name == part.home))
        if all(len(self.stamps[file]) > 1 for file in files):
            files = _greatest(files, self.stamps.__getitem__)
        copies = (filecmp.cmp(self.folder / files[0], self.folder / f, False) for f in files[1:])
        return files[:1] if not self.student.in_place and all(copies) else files

    def _choice(self, versions: list[Name], chosen: Name, part: FilePart) -> str:
        if all(self.stamps[chosen] > self.stamps[file] for file in versions if file != chosen):
            return versions_note(len(versions), part.file, chosen)
        return (
            f"of {len(versions)} files named {quoted(chosen.name)}, {quoted(chosen, 80)} is graded"
        )


def _greatest(files: list[Name], key: Callable[[Name], Any]) -> list[Name]:
    most = max(map(key, files), default=None)
    return [file for file in files if key(file) == most]


def class_of(export: Path, assignment: Assignment, stack: ExitStack) -> list[Student]:
    if export.is_dir():
        entries = list(folder_entries(export))
    else:
        mark_as_read(export.stat())
        try:
            entries = list(zip_entries(stack.enter_context(zipfile.ZipFile(export))))
        except DAMAGE as error:
            raise UsageError(f"{export} is not a folder or a whole zip file ({error})") from None
    students, remarks = students_of(export, entries, assignment.file_names)
    assignment.remarks.extend(remarks)
    return students


def named_students(paths: list[Path], assignment: Assignment) -> Iterator[Student]:
    """One for each file or folder."""
    names = [os.path.basename(os.path.abspath(path)) for path in paths]
    names = names if len(set(names)) == len(names) else list(map(str, paths))
    for path, name in zip(paths, names, strict=True):
        if path.suffix.lower() == ".zip" and _looks_like_a_class(path):
            note(f"{path} is graded as one student's work. For a whole class, give it to --class")
        if os.path.isdir(path) and assignment.settings:
            yield Student(name, name, list(folder_entries(path)))
        elif os.path.isfile(path):
            in_place = None if path.suffix.lower() == ".zip" else path
            yield Student(name, name, [file_entry(path, Name(path.name))], in_place=in_place)
        else:
            yield Student(name, name, in_place=path)


def _looks_like_a_class(path: Path) -> bool:
    with suppress(*DAMAGE), zipfile.ZipFile(path) as archive:
        names = [Name(name).parts for name in archive.namelist()]
        return any(is_export({parts[n] for parts in names if parts[n:]}) for n in (0, 1))
    return False


def unpacked(students: list[Student], assignment: Assignment, scratch: Path) -> Iterator[Work]:
    suffixes = {*SUFFIXES, *(part.file.suffix.lower() for part in assignment.files)}

    def wanted(name: Name) -> bool:
        return bool(assignment.checks) or name.suffix.lower() in suffixes

    for number, student in enumerate(progress(students, "unpacking")):
        if student.in_place and os.path.isdir(student.in_place):
            yield Work(
                student, student.in_place, dict.fromkeys(answer_files(student.in_place), (0,))
            )
            continue
        folder, unpacker = scratch / str(number), Unpacker(wanted, assignment.file_names)
        needs_copy = assignment.checks or not student.in_place
        stamps = unpacker.unpack(student.entries if needs_copy else [], folder)
        student.notes += unpacker.notes
        yield Work(student, folder, stamps)
