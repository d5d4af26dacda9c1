"""argparse, with errors in the labs' form, and the checks on option values."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

from mllabs.support.errors import UsageError, quoted


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)

    def usage_block(self) -> str:
        return self.format_usage().replace("usage:", "Usage:", 1)

    def add_seed(self) -> None:
        self.add_argument(
            "--seed",
            type=whole_number(0),
            default=0,
            metavar="N",
            help="the random seed (default 0)",
        )

    def add_switch(self, name: str, description: str) -> None:
        self.add_argument(name, action="store_true", help=description)


def whole_number(lowest: int) -> Callable[[str], int]:
    def checked(text: str) -> int:
        if not (text.isdecimal() and len(text) < 19 and int(text) >= lowest):
            raise ArgumentTypeError(f"{quoted(text)} is not a whole number of {lowest} or more")
        return int(text)

    return checked


def existing_file(text: str) -> Path:
    if not os.path.exists(text) or os.path.isdir(text):
        raise ArgumentTypeError(
            f"{text} is a folder" if os.path.isdir(text) else f"the file {text} does not exist"
        )
    return Path(text)


def encoding_name(text: str) -> str:
    try:
        "a".encode(text)
    except (LookupError, ValueError):
        raise ArgumentTypeError(f"there is no text encoding {quoted(text)}") from None
    return text
