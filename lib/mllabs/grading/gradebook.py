"""Grades as text, JSON, a spreadsheet and Gradescope's results."""

from textwrap import indent
from typing import Any

from mllabs.grading.grader import Submission
from mllabs.grading.verdicts import Verdict
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import csv_bytes, json_bytes, json_text
from mllabs.support.errors import printable
from mllabs.tables.spelling import guard_formula


def _grid(submissions: list[Submission]) -> tuple[list[str], list[list[str]]]:
    files = list(dict.fromkeys(file.name for each in submissions for file in each.files))
    rows = []
    for submission in submissions:
        marks = {file.name: "pass" if file.passed else "FAIL" for file in submission.files}
        result = "pass" if submission.passed else "FAIL"
        rows.append([submission.name, result, *(marks.get(file, "") for file in files)])
    return ["submission", "result", *files], rows


def as_text(submissions: list[Submission]) -> str:
    """Why each file failed, once for all who handed in the same, and then the table."""
    sharing: dict[Verdict, list[str]] = {}
    for submission in submissions:
        for verdict in submission.files:
            if verdict.message != "matches":
                sharing.setdefault(verdict, []).append(submission.name)
    details = [
        f"{printable(v.name)} of {', '.join(names)}\n{indent(v.explained(), '  ')}"
        for v, names in sharing.items()
    ]
    passed = sum(submission.passed for submission in submissions)
    total = f"{passed} of {len(submissions)} submissions pass"
    return paragraphs(*details, table(*_grid(submissions), -1), total)


def as_json(submissions: list[Submission], remarks: list[str]) -> str:
    entries = [s._asdict() | {"files": [file._asdict() for file in s.files]} for s in submissions]
    return json_text({"submissions": entries} | ({"notes": remarks} if remarks else {}), 2)


def csv_gradebook(submissions: list[Submission]) -> bytes:
    header, rows = _grid(submissions)
    for row, (_, _, files) in zip(rows, submissions, strict=True):
        failed = [file for file in files if not file.passed]
        why = (f"{f.name}: {' or '.join(f.causes) or f.message.splitlines()[0]}" for f in failed)
        row += [str(len(files) - len(failed)), str(len(files)), "; ".join(why)]
    lines = [[*header, "score", "out of", "reasons"], *rows]
    return csv_bytes([guard_formula(printable(cell).strip()) for cell in line] for line in lines)


def _gradescope_test(name: str, passed: bool, output: str) -> dict[str, Any]:
    score = {"score": int(passed), "max_score": 1, "status": "passed" if passed else "failed"}
    return {"name": name, **score, "output": output, "output_format": "text"}


def gradescope_results(submissions: list[Submission]) -> bytes:
    tests = []
    for name, _, files in submissions:
        who = f"{name}: " * (len(submissions) > 1)
        tests += [_gradescope_test(who + printable(f.name), f.passed, f.explained()) for f in files]
    return json_bytes({"tests": tests}, 2)


def gradescope_failure(cause: str) -> bytes:
    excuse = "The autograder could not run, which is no fault of this submission"
    test = _gradescope_test("autograder", False, f"{excuse}: {printable(cause)}")
    return json_bytes({"tests": [test]}, 2)
