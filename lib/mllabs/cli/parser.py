"""argparse, with errors in the labs' form, and the checks on option values."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from mllabs.support.errors import UsageError, quoted


class Parser(ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)

    def add_option(
        self, name: str, metavar: str, text: str, kind: Any = str, default: Any = None
    ) -> None:
        """With a list for its default, it may be given several times."""
        how = {"action": "append" if default == [] else "store", "type": kind, "default": default}
        self.add_argument(*name.split(), metavar=metavar, help=text, **how)

    def add_seed(self, default: int | None = 0) -> None:
        self.add_option("--seed", "N", "the random seed (default 0)", whole_number(0), default)

    def add_switch(self, name: str, description: str) -> None:
        self.add_argument(name, action="store_true", help=description)


def whole_number(lowest: int) -> Callable[[str], int]:
    def checked(text: str) -> int:
        if not (text.isdecimal() and len(text) < 19 and int(text) >= lowest):
            raise ArgumentTypeError(f"{quoted(text)} is not a whole number of {lowest} or more")
        return int(text)

    return checked


def existing_file(text: str) -> Path:
    if os.path.isdir(text):
        raise ArgumentTypeError(f"{text} is a folder")
    if not os.path.exists(text):
        raise ArgumentTypeError(f"the file {text} does not exist")
    return Path(text)


def encoding_name(text: str) -> str:
    try:
        "a".encode(text)
    except LookupError, ValueError:
        raise ArgumentTypeError(f"there is no text encoding {quoted(text)}") from None
    return text
