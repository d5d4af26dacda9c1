"""Grades as text, JSON, a spreadsheet, students' feedback and Gradescope's results."""

import re
from collections.abc import Iterator
from textwrap import indent
from typing import Any, NamedTuple

from mllabs.grading.grader import Submission
from mllabs.grading.parts import Mark
from mllabs.grading.verdicts import Verdict
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import csv_line, json_bytes, json_text
from mllabs.support.errors import printable
from mllabs.tables.spelling import guard_formula


class Gradebook(NamedTuple):
    submissions: list[Submission]
    remarks: list[str]
    seed: int | None  # of the checks, if there are any
    has_points: bool  # and students' ids, unlike a plain key against plain folders

    def as_text(self) -> str:
        """Why each part failed, once for all who handed in the same, and then the table."""
        sharing: dict[Verdict, list[str]] = {}
        for student, marks, _ in self.submissions:
            for mark in marks:
                if mark.verdict.message != "matches" and not (mark.checks and mark.verdict.passed):
                    sharing.setdefault(self._briefly(mark), []).append(printable(student.name))
        details = [
            f"{printable(v.name)} of {', '.join(names)}\n{indent(v.explained(), '  ')}"
            for v, names in sharing.items()
        ]
        notes = [
            printable(f"{s.student.name}: {n}") for s in self.submissions for n in s.student.notes
        ]
        header, rows = self._grid()
        if self.has_points:
            header.append("score")
            for row, each in zip(rows, self.submissions, strict=True):
                row.append(_out_of(each.score, each.max_score) + ", late" * each.student.late)
        passed = sum(submission.passed for submission in self.submissions)
        total = f"{passed} of {len(self.submissions)} submissions pass"
        seed = f"\nThe checks' seed was {self.seed}; --seed repeats them." * (self.seed is not None)
        return paragraphs(*details, "\n".join(notes), table(header, rows, -1), total + seed)

    def _briefly(self, mark: Mark) -> Verdict:
        """A class's counterexamples would fill the screen."""
        if not mark.checks or len(self.submissions) == 1:
            return mark.verdict
        wrong = (
            f"{v.name}: {v.message.partition(' The smallest')[0]}"
            for v in mark.checks
            if not v.passed
        )
        return mark.verdict._replace(message="\n".join(wrong))

    def _grid(self) -> tuple[list[str], list[list[str]]]:
        names = list(dict.fromkeys(m.part.name for each in self.submissions for m in each.marks))
        rows = []
        for each in self.submissions:
            marks = {mark.part.name: _word(mark.verdict.passed) for mark in each.marks}
            rows.append([each.student.name, _word(each.passed), *(marks.get(n, "") for n in names)])
        return ["submission", "result", *names], rows

    def as_json(self) -> str:
        content: dict[str, Any] = {"submissions": list(map(_json_submission, self.submissions))}
        content |= {"notes": self.remarks} if self.remarks else {}
        return json_text(content | ({} if self.seed is None else {"seed": self.seed}), 2)

    def as_csv(self) -> bytes:
        header, rows = self._grid()
        header += ["score", "out of", "reasons"]
        for row, each in zip(rows, self.submissions, strict=True):
            why = (f"{m.part.name}: {self._reason(m)}" for m in each.marks if not m.verdict.passed)
            row += [str(_points(each.score)), str(_points(each.max_score)), "; ".join(why)]
        if self.has_points:
            header += ["id", "name", "email", "late", "notes", "seed"]
            for row, (student, *_) in zip(rows, self.submissions, strict=True):
                row += [student.id, student.name, student.email, str(student.late).lower()]
                row += ["; ".join(student.notes), "" if self.seed is None else str(self.seed)]
        lines = [header, *rows]
        guarded = ([guard_formula(printable(cell).strip()) for cell in line] for line in lines)
        return "".join(f"{csv_line(cells)}\n" for cells in guarded).encode()

    def _reason(self, mark: Mark) -> str:
        """A gradebook that goes back to the site may be shown to students."""
        message = mark.for_student() if self.has_points else mark.verdict.message
        crashes = re.findall(r"It crashes with [\w.]*\w", message)[:1]
        return " or ".join(mark.verdict.causes) or ". ".join([message.splitlines()[0], *crashes])

    def feedback(self) -> Iterator[tuple[str, bytes]]:
        """A file for each student, with a name that is safe and its own."""
        taken: set[str] = set()
        for each in self.submissions:
            student = each.student
            words = re.findall(
                r"[\w-]+", " ".join(dict.fromkeys([student.name[:50], student.id[:30]]))
            )
            name = "_".join(words).lstrip("-").encode()[:200].decode(errors="ignore") or "student"
            while name.casefold() in taken:
                name += "_"
            taken.add(name.casefold())
            shown = [mark for mark in each.marks if mark.part.visibility != "hidden"]
            score = _out_of(sum(m.score for m in shown), sum(m.part.points for m in shown))
            score += " outside the hidden parts" * (len(shown) < len(each.marks))
            score += ", handed in late" * student.late
            notes = "\n".join(f"Note: {printable(note)}" for note in student.notes)
            text = paragraphs(
                f"{printable(student.name)}: {score}", notes, *map(_feedback, each.marks)
            )
            yield f"{name}.txt", f"{text}\n".encode(errors="backslashreplace")

    def for_gradescope(self) -> bytes:
        tests = []
        for student, marks, _ in self.submissions:
            who = f"{student.name}: " * (len(self.submissions) > 1)
            notes = "".join(f"\nNote: {printable(note)}" for note in student.notes)
            for mark in marks:
                test = _gradescope_test(
                    printable(who + mark.part.name), mark.verdict.passed, mark.for_student() + notes
                )
                test |= {"score": _points(mark.score), "max_score": _points(mark.part.points)}
                tests.append(
                    test | ({"visibility": mark.part.visibility} if self.has_points else {})
                )
        return json_bytes({"tests": tests}, 2)


def _word(passed: bool) -> str:
    return "pass" if passed else "FAIL"


def _points(value: float) -> float:
    return int(rounded) if (rounded := round(value, 4)) % 1 == 0 else rounded


def _out_of(score: float, most: float) -> str:
    return f"{_points(score)} of {_points(most)}"


def _json_submission(each: Submission) -> dict[str, Any]:
    def scores(score: float, most: float) -> dict[str, float]:
        return {"score": _points(score), "max_score": _points(most)}

    files = [
        mark.verdict._asdict()
        | scores(mark.score, mark.part.points)
        | ({"checks": [verdict._asdict() for verdict in mark.checks]} if mark.checks else {})
        for mark in each.marks
    ]
    student = each.student
    entry = {"name": printable(student.name), "id": printable(student.id), "passed": each.passed}
    entry |= scores(each.score, each.max_score)
    return entry | {"late": student.late, "notes": student.notes, "files": files}


def _feedback(mark: Mark) -> str:
    if mark.part.visibility == "hidden":
        return f"{printable(mark.part.name)}: the details are hidden"
    title = f"{printable(mark.part.name)}: {_out_of(mark.score, mark.part.points)}"
    return f"{title}\n{indent(mark.for_student(), '  ')}"


def _gradescope_test(name: str, passed: bool, output: str) -> dict[str, Any]:
    score = {"score": 0, "max_score": 1, "status": "passed" if passed else "failed"}
    return {"name": name, **score, "output": output, "output_format": "text"}


def gradescope_failure(cause: str) -> bytes:
    excuse = "The autograder could not run, which is no fault of this submission"
    test = _gradescope_test("autograder", False, f"{excuse}: {printable(cause)}")
    return json_bytes({"tests": [test]}, 2)
