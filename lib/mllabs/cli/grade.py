"""mllabs grade"""

import math
import shlex
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from mllabs.cli import lab
from mllabs.cli.parser import Parser
from mllabs.grading import gradebook
from mllabs.grading.answers import protect_answers
from mllabs.grading.diagnosis import Diagnoser
from mllabs.grading.grader import Grader
from mllabs.support.command import cause_of
from mllabs.support.errors import DataError, UsageError, note, quoted
from mllabs.support.writing import write_files
from mllabs.tables.spelling import PLAIN_NUMBER


def add_arguments(parser: Parser) -> None:
    parser.add_option("expected", "EXPECTED", "the key: a file or a folder", Path)
    each = "a file or a folder each"
    parser.add_argument("submitted", type=Path, nargs="*", metavar="SUBMITTED", help=each)
    parser.add_option("--lab", "LAB", 'diagnose by this lab call, such as "NB zoo"', default=[])
    parser.add_option("--input", "DIR", "the labs' data (default input/)", default="input")
    differing = "how far JSON numbers may differ (default 1e-6)"
    parser.add_option("--tolerance", "T", differing, default="1e-6")
    agreeing = "the share of labels that must agree (default 1)"
    parser.add_option("--min-agreement", "A", agreeing, default="1")
    parser.add_switch("--json", "print JSON")
    parser.add_option("--csv", "FILE", "write a gradebook", Path)
    parser.add_option("--gradescope", "FILE", "write Gradescope's results.json", Path)


def run(options: Namespace) -> int:
    try:
        if not options.submitted:
            raise UsageError("name at least one submission")
        tolerance = _number("--tolerance", options.tolerance, math.inf)
        agreement = _number("--min-agreement", options.min_agreement, 1)
        grader = Grader(options.expected, tolerance, agreement)
        labs = [_diagnoser(call, options) for call in options.lab]
        remarks = [remark for diagnoser in labs for remark in grader.diagnose_by(diagnoser)]
        for remark in remarks:
            note(remark)
        graded = grader.grade_all(options.submitted)
    except (UsageError, DataError, OSError, ImportError, MemoryError) as error:
        if options.gradescope:
            protect_answers([options.expected, *options.submitted])
            with suppress(UsageError):  # the first fault is the one to tell
                write_files([(options.gradescope, gradebook.gradescope_failure(cause_of(error)))])
        raise UsageError(cause_of(error)) from None

    book, results = gradebook.csv_gradebook, gradebook.gradescope_results
    outputs = (options.csv, book), (options.gradescope, results)
    write_files((path, content(graded)) for path, content in outputs if path)
    print(gradebook.as_json(graded, remarks) if options.json else gradebook.as_text(graded))
    return 0 if all(submission.passed for submission in graded) else 1


def _number(option: str, text: str, highest: float) -> float:
    """Checked here and not by argparse, so that Gradescope hears of a bad one too."""
    if not (PLAIN_NUMBER.fullmatch(text) and 0 <= float(text) <= highest):
        bound = "of 0 or more" if math.isinf(highest) else f"from 0 to {highest:g}"
        raise UsageError(f"{option} must be a number {bound}, not {quoted(text)}")
    return float(text)


def _diagnoser(call: str, options: Namespace) -> Diagnoser:
    parser = Parser("--lab", add_help=False)
    lab.add_arguments(parser)
    try:
        parsed = parser.parse_intermixed_args([f"--input={options.input}", *shlex.split(call)])
        return Diagnoser(call, parsed.name, parsed.arguments, lab.lab_options(parsed))
    except ValueError as error:
        raise UsageError(f"--lab {quoted(call)}: {error}") from None
