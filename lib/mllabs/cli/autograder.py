"""mllabs autograder"""

from argparse import Namespace
from functools import partial
from pathlib import Path

from mllabs.cli.grade import data_folder, diagnoser
from mllabs.cli.parser import Parser, existing_file
from mllabs.grading.assignment import Defaults, from_settings, read_settings
from mllabs.grading.autograder import autograder_zip
from mllabs.support.errors import note, printable
from mllabs.support.writing import write_files


def add_arguments(parser: Parser) -> None:
    parser.add_option("assignment", "ASSIGNMENT", "its .toml file", existing_file)
    written = "the zip to write (default autograder.zip)"
    parser.add_option("-o --output", "FILE", written, Path, Path("autograder.zip"))
    parser.add_option("--input", "DIR", "the labs' data (default input/)", Path)


def run(options: Namespace) -> None:
    settings = read_settings(path := options.assignment)
    data = options.input or data_folder(path, settings)
    assignment = from_settings(path, settings, Defaults(), partial(diagnoser, data=data))
    for remark in assignment.remarks:
        note(remark)
    write_files([(options.output, autograder_zip(assignment, path, data))])
    points = sum(part.points for part in assignment.parts)
    print(
        printable(
            f"Wrote {options.output}. On Gradescope, set the autograder's points to {points:g}."
        )
    )
