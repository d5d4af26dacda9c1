"""The declarations at the top of an ARFF file."""

import re
from pathlib import Path
from typing import Literal, NamedTuple

from mllabs.parsers.arff.syntax import QUOTED, decode_list, without_comment
from mllabs.support.errors import FileError, quoted

_ATTRIBUTE = re.compile(rf"""({QUOTED}|[^\s{{'"][^\s{{]*)\s*(.*)""")
_PLAIN_NUMERIC = re.compile(r"@attribute (\w+) numeric\n")  # a file of words has thousands
_IGNORED = ("@relation", "@inputs", "@input")


class Attribute(NamedTuple):
    name: str
    kind: Literal["numeric", "categorical", "string", "date"]
    values: list[str] | None = None
    date_format: str | None = None


class Header(NamedTuple):
    attributes: list[Attribute]
    first_line: int  # of the data
    offset: int  # of the data in the text


def read_header(text: str, path: Path) -> Header:
    attributes: dict[str, Attribute] = {}
    for number, found in enumerate(re.finditer(r".*\n", text), 1):
        if (plain := _PLAIN_NUMERIC.match(found[0])) and plain[1] not in attributes:
            attributes[plain[1]] = Attribute(plain[1], "numeric")
            continue
        line = without_comment(found[0])
        if not line:
            continue
        keyword, rest = [*line.split(None, 1), ""][:2]
        keyword = keyword.lower()
        try:
            if keyword == "@data":
                if not attributes or rest:
                    raise ValueError("@data must stand alone, below at least one @attribute")
                return Header(list(attributes.values()), number + 1, found.end())
            if keyword == "@attribute":
                attribute = _attribute(rest)
                if attributes.setdefault(attribute.name, attribute) is not attribute:
                    raise ValueError(f"the attribute {quoted(attribute.name)} is declared twice")
            elif keyword in ("@outputs", "@output"):  # KEEL's way to name the class
                if decode_list(rest) != list(attributes)[-1:]:
                    raise ValueError("@outputs must name the last attribute")
            elif keyword not in _IGNORED:
                raise ValueError(f"expected @relation, @attribute or @data, found {quoted(line)}")
        except ValueError as error:
            raise FileError(path, str(error), number) from None
    raise FileError(path, "there is no @data line" if text.strip() else "the file is empty")


def _attribute(declaration: str) -> Attribute:
    found = _ATTRIBUTE.fullmatch(declaration)
    if not found or not found[2]:
        raise ValueError("an @attribute needs a name and a type")
    name, kind = found.groups()
    if name[0] in "'\"":
        name = decode_list(name)[0]
    if kind[0] == "{" and kind[-1] == "}":
        listed = decode_list(kind[1:-1])
        values = dict.fromkeys("?" if value is None else value for value in listed)
        return Attribute(name, "categorical", list(values))
    word = re.split(r"[\s\[(]", kind.lower())[0]  # a range or a date format may follow
    if word in ("numeric", "real", "integer"):
        return Attribute(name, "numeric")
    if word == "string":
        return Attribute(name, "string")
    if word == "date":
        return Attribute(name, "date", date_format=kind[len(word) :].strip())
    remedy = "use numeric, string, date or a {list}"
    raise ValueError(f"the type {quoted(kind)} is not supported; {remedy}")
