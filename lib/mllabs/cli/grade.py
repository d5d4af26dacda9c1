"""mllabs grade"""

import math
import secrets
import shlex
import sys
from argparse import Namespace
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path
from typing import Any

from mllabs.cli import lab
from mllabs.cli.parser import Parser, whole_number
from mllabs.grading.answers import protect_answers
from mllabs.grading.assignment import Assignment, Defaults, from_key, from_settings, read_settings
from mllabs.grading.diagnosis import Diagnoser
from mllabs.grading.gradebook import Gradebook, gradescope_failure
from mllabs.grading.grader import Running, grade_all
from mllabs.grading.submissions import class_of, named_students
from mllabs.support.command import cause_of
from mllabs.support.errors import DataError, UsageError, note, quoted
from mllabs.support.writing import write_files
from mllabs.tables.spelling import PLAIN_NUMBER


def add_arguments(parser: Parser) -> None:
    parser.add_option(
        "expected", "EXPECTED", "an assignment's .toml file, or a key file or folder", Path
    )
    each = "a file, a zip or a folder each"
    parser.add_argument("submitted", type=Path, nargs="*", metavar="SUBMITTED", help=each)
    exported = "a Canvas, Moodle, Gradescope or GitHub Classroom export"
    parser.add_option("--class", "EXPORT", exported, Path)
    parser.add_switch("--run", "allow the parts that run students' code; use a container")
    secret = "the checks' seed (default: a secret one, which is recorded)"
    parser.add_option("--seed", "N", secret, whole_number(0))
    parser.add_option("--user", "NAME", "as root, run students' code as this user")
    parser.add_option("--lab", "LAB", 'diagnose by this lab call, such as "NB zoo"', default=[])
    parser.add_option("--input", "DIR", "the labs' data (default input/)", Path)
    differing = "how far JSON numbers may differ (default 1e-6)"
    parser.add_option("--tolerance", "T", differing, default="1e-6")
    agreeing = "the share of labels that must agree (default 1)"
    parser.add_option("--min-agreement", "A", agreeing, default="1")
    parser.add_switch("--json", "print JSON")
    parser.add_option("--csv", "FILE", "write a gradebook", Path)
    parser.add_option("--feedback", "DIR", "write a text file for each student", Path)
    parser.add_switch("--reveal", "let feedback and Gradescope show the key's values")
    parser.add_option("--gradescope", "FILE", "write Gradescope's results.json", Path)


def run(options: Namespace) -> int:
    try:
        book = _graded(options)
    except (UsageError, DataError, OSError, ImportError, MemoryError) as error:
        if options.gradescope:
            protect_answers(
                [options.expected, *options.submitted, *filter(None, [vars(options)["class"]])]
            )
            with suppress(UsageError):  # the first fault is the one to tell
                write_files([(options.gradescope, gradescope_failure(cause_of(error)))])
        raise UsageError(cause_of(error)) from None

    outputs = (options.csv, book.as_csv), (options.gradescope, book.for_gradescope)
    files = [(path, content()) for path, content in outputs if path]
    if options.feedback:
        files += [(options.feedback / name, text) for name, text in book.feedback()]
    write_files(files)
    print(book.as_json() if options.json else book.as_text())
    return 0 if all(submission.passed for submission in book.submissions) else 1


def _graded(options: Namespace) -> Gradebook:
    if bool(export := vars(options)["class"]) == bool(options.submitted):
        raise UsageError("name at least one submission, or else an export with --class")
    assignment = _assignment(options)
    seed = (
        assignment.settings.get("seed", secrets.randbelow(10**15))
        if options.seed is None
        else options.seed
    )
    if options.user and assignment.checks:
        from mllabs.grading.programs.workspace import check_user

        check_user(options.user, sys.executable)
    for_book = options.csv or options.gradescope or options.feedback or len(options.submitted) > 1
    with ExitStack() as stack:
        students = (
            class_of(export, assignment, stack)
            if export
            else list(named_students(options.submitted, assignment))
        )
        for remark in assignment.remarks:
            note(remark)
        graded = grade_all(
            assignment,
            students,
            Running(seed, options.user),
            whole=bool(for_book or assignment.settings),
        )
    return Gradebook(
        graded,
        assignment.remarks,
        seed if assignment.checks else None,
        bool(export or assignment.settings),
    )


def _assignment(options: Namespace) -> Assignment:
    tolerance = _number("--tolerance", options.tolerance, math.inf)
    defaults = Defaults(
        tolerance, _number("--min-agreement", options.min_agreement, 1), options.reveal
    )
    path, settings = options.expected, dict[str, Any]()
    if path.suffix.lower() == ".toml":
        settings = read_settings(path)
        if any("check" in part for part in settings["part"]) and not options.run:
            raise UsageError("a check part runs students' code. Use a container, and add --run")
    run_lab = partial(diagnoser, data=options.input or data_folder(path, settings))
    assignment = (
        from_settings(path, settings, defaults, run_lab) if settings else from_key(path, defaults)
    )
    for call in options.lab:
        assignment.diagnose_by(
            run_lab(call), alone=len(assignment.parts) == 1 and not path.is_dir()
        )
    if loose := [part.name for part in assignment.files if part.agreement < 1]:
        note(f"a loose agreement passes many wrong programs, as in {', '.join(loose)}; use a check")
    return assignment


def data_folder(path: Path, settings: dict[str, Any]) -> Path:
    """An assignment's own, where it names one or has one beside it."""
    beside = path.parent / str(settings.get("input", "input"))
    return beside if "input" in settings or (settings and beside.is_dir()) else Path("input")


def _number(option: str, text: str, highest: float) -> float:
    """Checked here and not by argparse, so that Gradescope hears of a bad one too."""
    if not (PLAIN_NUMBER.fullmatch(text) and 0 <= float(text) <= highest):
        bound = "of 0 or more" if math.isinf(highest) else f"from 0 to {highest:g}"
        raise UsageError(f"{option} must be a number {bound}, not {quoted(text)}")
    return float(text)


def diagnoser(call: str, data: Path) -> Diagnoser:
    parser = Parser("--lab", add_help=False)
    lab.add_arguments(parser)
    try:
        parsed = parser.parse_intermixed_args(shlex.split(call))
        return Diagnoser(call, parsed.name, parsed.arguments, lab.lab_options(parsed, data))
    except ValueError as error:
        raise UsageError(f"the lab {quoted(call)}: {error}") from None
