"""Marking submissions against an assignment. A bad submission fails alone, with its reason."""

import multiprocessing
import os
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from textwrap import indent
from typing import Any, NamedTuple

from mllabs.grading.answers import Name, same_file_names
from mllabs.grading.archives import Stamp
from mllabs.grading.assignment import Assignment
from mllabs.grading.exports import Student
from mllabs.grading.parts import CheckPart, FilePart, Mark, Part, failed
from mllabs.grading.submissions import Work, unpacked
from mllabs.grading.verdicts import Verdict
from mllabs.kernels.parallel import thread_count
from mllabs.support.errors import note, printable
from mllabs.support.progress import progress

Checked = tuple[list[Verdict], list[str]]  # with notes


class Submission(NamedTuple):
    student: Student
    marks: list[Mark]
    max_score: float

    @property
    def passed(self) -> bool:
        return all(mark.verdict.passed for mark in self.marks)

    @property
    def score(self) -> float:
        return sum(mark.score for mark in self.marks)


class Running(NamedTuple):
    """How students' programs are checked."""

    seed: int
    user: str | None


def grade_all(
    assignment: Assignment, students: list[Student], running: Running, whole: bool
) -> list[Submission]:
    """Unless `whole`, a lone file is held only to its own part."""
    with tempfile.TemporaryDirectory(prefix=".mllabs-", ignore_cleanup_errors=True) as scratch:
        works = list(unpacked(students, assignment, Path(scratch)))
        marks = [_file_marks(work, assignment, whole) for work in progress(works, "submissions")]
        jobs = [
            (own, work, part)
            for own, work in zip(marks, works, strict=True)
            for part in assignment.checks
        ]
        outcomes = _checked([(part, work.folder, work.stamps, running) for _, work, part in jobs])
        for (own, work, part), (verdicts, notes) in zip(jobs, outcomes, strict=True):
            own[part] = _check_mark(part, verdicts)
            work.student.notes.extend(notes)
    total = sum(part.points for part in assignment.parts)
    return [
        Submission(student, [own[part] for part in assignment.parts if part in own], total)
        for student, own in zip(students, marks, strict=True)
    ]


def _file_marks(work: Work, assignment: Assignment, whole: bool) -> dict[Part, Mark]:
    parts, lone = assignment.files, work.student.in_place
    wanted = {part.file for part in parts}
    if lone is None or os.path.isdir(lone):
        return _narrowed({part: work.mark(part, wanted) for part in parts})
    if not os.path.lexists(lone):
        cause = "the submission is missing: there is no such file or folder"
        return {part: failed(part, cause) for part in parts}
    whole_name = Name(Path(os.path.abspath(lone)).as_posix())
    names = list(wanted) if len(wanted) == 1 else same_file_names(whole_name, list(wanted))
    if len(names) != 1:
        cause = "the submission is neither a folder nor named as one of the key's files"
        return {part: failed(part, cause) for part in parts}
    if others := [part for part in parts if part.file not in names] * (not whole):
        note(f"{lone} is compared with {names[0]} alone, and the key has {len(others)} more")
    missing = "the file is missing: the submission is one other file"
    kept = (part for part in parts if part not in others)
    return {p: p.mark(lone) if p.file in names else failed(p, missing) for p in kept}


def _narrowed(marks: dict[FilePart, Mark]) -> dict[Part, Mark]:
    """One program wrote all of a lab's files, so a cause should fit the others too, even those
    that pass. If none does, the files come from different bugs or versions, and keep their own."""
    narrowed: dict[Part, Mark] = {}
    for part, mark in marks.items():
        causes, labs = list(mark.verdict.causes), {lab.lab for lab in part.labs}
        for other, evidence in marks.items():
            for lab in other.labs if other is not part and evidence.answer is not None else []:
                if len(causes) > 1 and lab.lab in labs:
                    causes = lab.reproducing(causes, evidence.answer, other.tolerance) or causes
        narrowed[part] = mark._replace(verdict=mark.verdict._replace(causes=tuple(causes)))
    return narrowed


def _checked(jobs: list[Any]) -> Iterator[Checked]:
    """On every core. The workers start afresh, since a fork would copy this process's threads."""
    if min(len(jobs), thread_count()) < 2:
        yield from map(_check, progress(jobs, "programs"))
        return
    pool = ProcessPoolExecutor(thread_count(), multiprocessing.get_context("spawn"))
    try:
        yield from progress(pool.map(_check, jobs), "programs", len(jobs))
    finally:
        pool.shutdown(cancel_futures=True)


def _check(job: tuple[CheckPart, Path, dict[Name, Stamp], Running]) -> Checked:
    from mllabs.grading.checker import Request, check_program

    part, folder, stamps, (seed, user) = job
    request = Request(part.lab, folder, sys.executable, seed, part.command, part.function)
    request = request._replace(
        user=user, stamps={Path(file): stamp for file, stamp in stamps.items()}
    )
    try:
        verdicts, _, notes = check_program(request)
    except Exception as error:  # whatever one student's code brings about, the class goes on
        cause = printable(str(error)[:300]) or type(error).__name__
        return [Verdict(part.name, False, f"It could not be checked: {cause}")], []
    return verdicts, notes


def _check_mark(part: CheckPart, verdicts: list[Verdict]) -> Mark:
    counted = [verdict for verdict in verdicts if not verdict.is_excused]
    wrong = [verdict for verdict in counted if not verdict.passed]
    lines = [f"{len(counted) - len(wrong)} of {len(counted)} checks pass"]
    lines += [f"{printable(v.name)}\n{indent(v.message, '  ')}" for v in wrong]
    causes = tuple(dict.fromkeys(cause for verdict in wrong for cause in verdict.causes))
    verdict = Verdict(part.name, not wrong, "\n".join(lines), causes)
    return Mark(part, verdict, 1 - len(wrong) / len(counted), checks=tuple(verdicts))
