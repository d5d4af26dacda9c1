"""A table as an ARFF or CSV file, with every cell's value kept."""

from collections.abc import Callable, Iterator

from mllabs.parsers.arff.syntax import encode_value
from mllabs.reports.files import csv_bytes
from mllabs.tables import spelling
from mllabs.tables.cells import Coded
from mllabs.tables.column import Column
from mllabs.tables.table import Table


def csv_file(table: Table, separator: str) -> bytes:
    header = ["" if c.is_index else spelling.guard_formula(c.name) for c in table.columns]
    rows = _rows(table, spelling.guard_formula, missing="", keeps_times=True)
    return csv_bytes([header, *rows] if table.named else rows, separator)


def arff_file(table: Table, relation: str) -> bytes:
    header = [f"@attribute {encode_value(c.name)} {_arff_type(c)}" for c in table.columns]
    rows = map(",".join, _rows(table, encode_value, missing="?"))
    return "\n".join(
        [f"@relation {encode_value(relation)}", "", *header, "", "@data", *rows, ""]
    ).encode()


def _arff_type(column: Column) -> str:
    if column.kind == "categorical" and column.declared:
        return "{" + ",".join(map(encode_value, column.declared)) + "}"
    if column.kind == "date" and column.date_format is not None:
        return f"date {column.date_format}".strip()
    return "numeric" if column.kind in ("numeric", "categorical") else "string"


def _rows(
    table: Table, escape: Callable[[str], str], missing: str, keeps_times: bool = False
) -> Iterator[tuple[str, ...]]:
    columns = (_spelled(table, c, escape, missing, keeps_times) for c in table.columns)
    return zip(*columns, strict=True)


def _spelled(
    table: Table, column: Column, escape: Callable[[str], str], missing: str, keeps_times: bool
) -> list[str]:
    if column.kind == "numeric" and not (keeps_times and column.clock):
        values, codes = _plain_numbers(column)
    else:
        values, codes = _with_padding(column) if column.kind == "text" else column.written
        values = list(map(escape, values))
    return list(map([*values, missing].__getitem__, table.select(codes).tolist()))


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
