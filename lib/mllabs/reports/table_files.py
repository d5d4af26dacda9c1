"""A table as an ARFF or CSV file, with every cell's value kept."""

from collections.abc import Callable

from mllabs.parsers.arff.syntax import encode_value
from mllabs.reports.files import csv_bytes
from mllabs.tables import spelling
from mllabs.tables.cells import Coded
from mllabs.tables.column import Column


def csv_file(columns: list[Column], separator: str, named: bool = True) -> bytes:
    header = ["" if column.is_index else spelling.guard_formula(column.name) for column in columns]
    cells = [_spelled(column, spelling.guard_formula, missing="") for column in columns]
    return csv_bytes([*[header] * named, *zip(*cells, strict=True)], separator)


def arff_file(columns: list[Column], relation: str) -> bytes:
    header = [f"@attribute {encode_value(column.name)} {_arff_type(column)}" for column in columns]
    rows = zip(*(_spelled(column, encode_value, missing="?") for column in columns), strict=True)
    lines = [f"@relation {encode_value(relation)}", "", *header, "", "@data", *map(",".join, rows)]
    return "\n".join([*lines, ""]).encode()


def _arff_type(column: Column) -> str:
    if column.kind == "categorical" and column.declared:
        return "{" + ",".join(map(encode_value, column.declared)) + "}"
    if column.kind == "date" and column.date_format is not None:
        return f"date {column.date_format}".strip()
    return "numeric" if column.kind in ("numeric", "categorical") else "string"


def _spelled(column: Column, escape: Callable[[str], str], missing: str) -> list[str]:
    if column.kind == "numeric":
        values, codes = _plain_numbers(column)
    else:
        values, codes = _with_padding(column) if column.kind == "text" else column.written
        values = list(map(escape, values))
    return list(map([*values, missing].__getitem__, codes.tolist()))


def _plain_numbers(column: Column) -> Coded:
    """Each number in its own spelling, so that no digit is lost, unless that is a local one."""
    written, numbers = column.written, column.numbers
    if all(map(spelling.PLAIN_NUMBER.fullmatch, written.values)):
        return written
    number_of = dict(zip(written.codes.tolist(), numbers.tolist(), strict=True))
    position = {value: code for code, value in enumerate(written.values)}

    def plain(text: str) -> str | None:
        if spelling.is_missing_number(text):
            return None
        number = number_of[position[text]]
        is_plain = spelling.PLAIN_NUMBER.fullmatch(text) and float(text) == number
        return text if is_plain else repr(number)

    return written.renamed(plain)


def _with_padding(column: Column) -> Coded:
    """Spaces around running text are part of its value."""
    tidy = column.origin.tidy
    if tidy is None or column.stated_kind == "string":
        return column.written
    return column.cells.coded().renamed(lambda text: tidy(text) and spelling.unguard_formula(text))
