"""Which column the user means, and whether the default label is the likely one."""

import re
from collections.abc import Iterable, Sequence

from mllabs.support.errors import UsageError, note, quoted
from mllabs.support.running import worded
from mllabs.tables.categories import type_option
from mllabs.tables.column import TYPES, Column
from mllabs.tables.identifiers import reason_to_leave_out
from mllabs.tables.kinds import FEW_VALUES
from mllabs.tables.table import Table

Choice = str | int  # a name or a number from 1, as in the commands; or a position, as in Python
LABEL_NAMES = "label", "class", "target", "outcome", "diagnosis", "survived", "species"
MOST_CLASSES = 100  # of a column that looks like a class


def find_column(table: Table, choice: Choice) -> Column:
    """`name:1` and `number:1` say which is meant, where `1` could be either."""
    columns = [column for column in table.columns if not column.is_index]
    if not isinstance(choice, str):
        if -len(columns) <= choice < len(columns):
            return columns[choice]
        raise UsageError(f"there is no column at position {choice}; there are {len(columns)}")
    numbered = {str(number): column for number, column in enumerate(columns, 1)}
    by_name, by_number = table.find([choice])[0], numbered.get(choice)
    if by_name and by_number and by_name is not by_number:
        cause = f"{choice} is the name of one column, and the number of {quoted(by_number.name)}"
        raise UsageError(f"{cause}. Write name:{choice} or number:{choice}")
    how, _, rest = choice.partition(":")
    told = (
        table.find([rest])[0] if how == "name" else numbered.get(rest) if how == "number" else None
    )
    if column := by_name or by_number or told:
        return column
    listed = quoted(", ".join(table.names), 300)
    raise UsageError(f"there is no column {quoted(choice)}; there are {listed}")


def chosen_columns(
    table: Table,
    label: Choice | None,
    ignore: Sequence[Choice],
    types: Iterable[tuple[Choice, str]],
) -> tuple[Column | None, list[Column]]:
    """The label and the ignored columns. Those in `types` get their type."""
    for choice, kind in types:
        if kind not in TYPES:
            raise UsageError(f"the type {quoted(kind)} is not one of {', '.join(TYPES)}")
        column = find_column(table, choice)
        column.stated_kind, column.typed = TYPES[kind], kind
    ignored = list(dict.fromkeys(find_column(table, choice) for choice in ignore))
    if len(ignored) == len(table.columns):
        raise UsageError("every column is ignored")
    found = None if label is None else find_column(table, label)
    if found in ignored:
        raise UsageError(f"the column {quoted(label)} is both the label and ignored")
    return found, ignored


def note_doubtful_kinds(columns: Iterable[Column]) -> None:
    for column in columns:
        kind, doubt = column.verdict
        if doubt:
            other = type_option(column.name, "categorical" if kind == "numeric" else "numeric")
            note(
                f"the column {quoted(column.name)} is {kind}, since {doubt}; {other} overrides this"
            )


def question_label(label: Column, others: list[Column], table: Table) -> None:
    """Say so where the default label looks wrong, and another column looks like a class."""
    if label.name.lower() in LABEL_NAMES:
        return
    named = [column for column in others if column.name.lower() in LABEL_NAMES]
    doubt = _unlike_a_class(label, table.length)
    if doubt:  # words are likelier to be classes than numbers are
        likely = named + sorted(others[:100], key=lambda column: column.kind != "categorical")
    elif not table.named and label.kind == "categorical" and len(label.written.values) > 2:
        # Many public files have no header, and a class of two values first.
        likely = [c for c in others[:1] if c.kind == "categorical" and len(c.written.values) == 2]
    else:
        likely = named
    if better := next((c for c in likely if _is_like_a_class(c, table.length)), None):
        option = worded(f"--label {quoted(better.name)}", f"label={quoted(better.name)}")
        said = f"the label is {quoted(label.name)}" + f", which {doubt}" * bool(doubt)
        note(
            f"{said}, but {quoted(better.name)} looks like a class. To predict that, give {option}"
        )


def _unlike_a_class(column: Column, rows: int) -> str:
    if column.declared and len(column.declared) > 1:
        return ""
    if len(values := column.written.values) < 2:
        return "has only one value"
    if column.kind in ("date", "text"):
        return "holds dates" if column.kind == "date" else "holds text"
    if reason_to_leave_out(column, rows, alone=False):
        return "identifies rows"
    if column.kind != "numeric":
        return ""
    if all(re.fullmatch(r"(?:19|20)[0-9]{2}(?:\.0)?|NA", value) for value in values):
        return "looks like a year"
    is_whole = all(
        re.fullmatch(r"[^.,:]*(?:[.,]0*(?:e[+-]0+)?)?", value) for value in values[:FEW_VALUES]
    )
    return "looks like a measurement" * (len(values) > (FEW_VALUES / 2 if is_whole else 2))


def _is_like_a_class(column: Column, rows: int) -> bool:
    few = len(column.written.values) <= min(rows / 2, MOST_CLASSES)
    return few and not _unlike_a_class(column, rows)
