"""mllabs check"""

import os
import shlex
import shutil
import sys
from argparse import Namespace
from pathlib import Path
from textwrap import indent

from mllabs.cli.parser import Parser
from mllabs.grading.checker import Request, check_program
from mllabs.labs.driver import LABS, lab_name
from mllabs.reports.console import paragraphs
from mllabs.reports.files import json_text
from mllabs.support.errors import UsageError, note, printable, quoted
from mllabs.support.writing import write_files


def add_arguments(parser: Parser) -> None:
    parser.add_argument("lab", metavar="LAB", help=", ".join(LABS))
    parser.add_option("path", "PATH", "the student's folder, .py file or notebook", Path)
    parser.add_option("--command", "CMD", "NB and LR: what to run in place of the Python script")
    parser.add_option("--function", "NAME", "knn and news: the function to check")
    parser.add_option("--python", "EXE", "the Python to run it with (default: this one)")
    parser.add_seed()
    parser.add_option("--keep", "DIR", "save each counterexample, with a script to rerun it", Path)
    parser.add_switch("--json", "print JSON")


def run(options: Namespace) -> int:
    lab, path = lab_name(options.lab), options.path
    if not os.path.exists(path):
        raise UsageError(f"{path} does not exist")
    if not (path.is_dir() or options.command or path.suffix in (".py", ".ipynb")):
        raise UsageError(f"{path} is not a folder, a .py file or a notebook")
    if not (python := shutil.which(options.python or sys.executable)):
        raise UsageError(f"there is no program {quoted(options.python, 80)}")
    try:
        command = shlex.split(options.command or "")
    except ValueError as error:
        raise UsageError(f"--command {quoted(options.command)}: {error}") from None
    request = Request(lab, path, os.path.abspath(python), options.seed, command, options.function)
    verdicts, kept, remarks = check_program(request)
    for remark in remarks:
        note(remark)
    if options.keep and kept:
        write_files((options.keep / name, text.encode()) for name, text in kept.items())
        for name in (name for name in kept if name.stem.startswith("rerun")):
            runner = "sh" if name.suffix == ".sh" else options.python or "python3"
            note(f"to rerun the counterexample: {shlex.join([runner, str(options.keep / name)])}")
    passed = sum(verdict.passed for verdict in verdicts)
    if options.json:
        checks = [verdict._asdict() for verdict in verdicts]
        print(json_text({"passed": passed == len(verdicts), "checks": checks}, 2))
    else:
        titles = [f"{'pass' if v.passed else 'FAIL'}  {printable(v.name)}" for v in verdicts]
        blocks = [
            f"{t}\n{indent(v.explained(), '  ')}" for t, v in zip(titles, verdicts, strict=True)
        ]
        print(paragraphs(*blocks, f"{passed} of {len(verdicts)} checks pass"))
    return 0 if passed == len(verdicts) else 1
