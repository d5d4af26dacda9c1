"""mllabs lab"""

from argparse import Namespace
from pathlib import Path

from mllabs.cli.parser import Parser, whole_number
from mllabs.labs import driver
from mllabs.labs.lab import Options


def add_arguments(parser: Parser) -> None:
    parser.add_argument("name", metavar="NAME", help=", ".join(driver.LABS))
    parser.add_argument("arguments", nargs="*", metavar="ARG", help="as run_NAME.py takes them")
    parser.add_option("--input", "DIR", "read from here, not input/", Path)
    parser.add_seed(default=None)
    parser.add_switch("--handout", "LR only: the handout's check, with no shuffling or scaling")
    parser.add_switch("--trace", "also print the first steps, in the handout's terms")
    parser.add_option("--row", "N", "in their place, work test row N through", whole_number(1))
    parser.add_switch("--json", "print every number of the trace as JSON, and nothing else")
    parser.add_switch("--plot", "also draw the optional pictures")


def lab_options(parsed: Namespace, folder: Path = Path("input")) -> Options:
    values = ((field, getattr(parsed, field)) for field in Options._fields)
    given = {field: value for field, value in values if value is not None and value is not False}
    driver.check_options(parsed.name, parsed.arguments, given)
    return Options(folder)._replace(**given)


def run(parsed: Namespace) -> int:
    return driver.main(parsed.name, parsed.arguments, lab_options(parsed))
