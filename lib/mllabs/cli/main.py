"""Finds the subcommand. Each is a module with `add_arguments(parser)` and `run(options)`."""

import sys
from collections.abc import Sequence
from importlib import import_module

from mllabs import __version__
from mllabs.cli.parser import Parser
from mllabs.support.command import run_command
from mllabs.support.errors import UsageError, quoted

COMMANDS = {
    "lab": "run a course lab, with options",
    "init": "lay out the samples and the lab scripts in a folder",
    "describe": "show how each column of a file is understood",
    "evaluate": "cross-validate or test one model on a file",
    "compare": "rank every model that suits a file",
    "train": "train a model and save it",
    "predict": "label a file with a saved model",
    "show": "show what a saved model has learned",
    "cluster": "group a file's rows by k-means or a Gaussian mixture",
    "convert": "turn ARFF into CSV, or CSV into ARFF",
    "split": "turn a table into a lab's training and test files",
    "check": "run a student's program, and show the smallest input on which it is wrong",
    "grade": "compare submissions with a key, and say what went wrong",
    "autograder": "build Gradescope's autograder for an assignment",
}
_LISTED = "".join(f"  {name:<10} {summary}\n" for name, summary in COMMANDS.items())
_HINT = "`mllabs COMMAND --help` lists a command's options, and `mllabs --version` the version."
USAGE = f"Usage: mllabs COMMAND ...\n{_LISTED}{_HINT}"


def main(arguments: Sequence[str] | None = None) -> int:
    name, *rest = (sys.argv[1:] if arguments is None else arguments) or [""]
    parser = Parser(f"mllabs {name}", description=COMMANDS.get(name), allow_abbrev=False)

    def work() -> int | None:
        if name in ("-h", "--help", "--version"):
            print(f"mllabs {__version__}" if name == "--version" else USAGE)
            return 0
        if name not in COMMANDS:
            raise UsageError(f"there is no command {quoted(name)}" if name else "name a command")
        command = import_module(f"mllabs.cli.{name}")
        command.add_arguments(parser)
        status: int | None = command.run(parser.parse_intermixed_args(rest))
        return status

    def usage() -> str:
        return parser.format_usage().replace("usage:", "Usage:", 1) if name in COMMANDS else USAGE

    return run_command(work, usage)
