"""The user's own file as examples, by the options that all data commands share."""

from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import NamedTuple

from mllabs.cli.parser import Parser, encoding_name, existing_file, whole_number
from mllabs.evaluation.leaks import checked_for_leaks
from mllabs.parsers.formats import read_table
from mllabs.parsers.matlab import reader as matlab
from mllabs.parsers.reading import Reading, expecting_more, separator_named
from mllabs.reports.prediction_files import Columns, text_column
from mllabs.support.arrays import Ints
from mllabs.support.errors import Report, UsageError, note, quoted, refuse
from mllabs.tables import examples
from mllabs.tables.column import TYPES, Column
from mllabs.tables.examples import Examples, Source
from mllabs.tables.identifiers import reason_to_leave_out
from mllabs.tables.roles import chosen_columns, find_column, note_doubtful_kinds, question_label
from mllabs.tables.table import Table, numbered_name


class Roles(NamedTuple):
    table: Table
    label: Column | None
    left_out: list[Column]
    group: Column | None  # which is among those left out

    def features(self) -> Table:
        """With a note on each column whose type is in doubt."""
        features = self.table.without([*self.left_out, *filter(None, [self.label])])
        note_doubtful_kinds(features.columns)
        return features


def add_file(parser: Parser, metavar: str = "FILE") -> None:
    parser.add_option("file", metavar, "CSV, TSV, ARFF, .mat or messages", existing_file)
    naming = "whether the first row names the columns"
    parser.add_argument("--header", action=BooleanOptionalAction, help=naming)
    decoding = "the file's encoding (default UTF-8)"
    parser.add_option("--encoding", "ENCODING", decoding, encoding_name, "utf-8")
    parser.add_option(
        "--separator", "CHARACTER", "the character between the cells; or tab, space or none"
    )
    parser.add_argument(
        "--decimal", choices=[".", ","], metavar="MARK", help="the decimal mark, . or ,"
    )
    parser.add_option("--skip", "N", "the number of lines above the table", whole_number(0))
    parser.add_option("--missing", "MARK", "a cell that means a missing value", default=[])


def reading_of(options: Namespace, path: Path) -> Reading:
    """Only the command's own file has lines to skip."""
    separator = None if options.separator is None else separator_named(options.separator)
    skip = options.skip if path == options.file or not options.skip else None
    return Reading(
        options.encoding, options.header, separator, skip, options.missing, options.decimal
    )


def add_file_and_columns(parser: Parser, metavar: str = "FILE") -> None:
    add_file(parser, metavar)
    parser.add_option("--label", "COLUMN", "the label, by name or number from 1 (default: last)")
    parser.add_option("--ignore", "COLUMN", "leave a column out", default=[])
    typing = f"use a column, as one of: {', '.join(TYPES)}"
    parser.add_option("--type", "COLUMN=TYPE", typing, _column_and_kind, [])


def add_groups(parser: Parser) -> None:
    choice = parser.add_mutually_exclusive_group()
    together = "hold out together the rows that share this column's value"
    choice.add_argument("--group", metavar="COLUMN", help=together)
    choice.add_argument(
        "--no-group", action="store_true", help="let copies of a row go to different folds"
    )


def add_predictions_file(parser: Parser, what: str) -> None:
    parser.add_option("-o --output", "FILE.csv", what, Path)
    parser.add_option("--id", "COLUMN", "copy this column into that table")


def check_predictions_file(options: Namespace) -> None:
    if options.id and not options.output:
        raise UsageError("--id names a column for the table of -o")


def id_column(options: Namespace, table: Table | None, rows: Ints | slice) -> Columns:
    """The column that --id names, if any, at these rows of its file."""
    if not options.id:
        return []
    if table is None:
        raise UsageError("a .mat file has no column for --id")
    column = find_column(table, options.id)
    return [text_column(column.name, column.written.values, column.written.codes[rows])]


def _column_and_kind(text: str) -> tuple[str, str]:
    name, _, kind = text.rpartition("=")
    if not name or kind not in TYPES:
        raise ArgumentTypeError(f"{quoted(text)} is not COLUMN= and one of {', '.join(TYPES)}")
    return name, kind


def is_matlab(path: Path) -> bool:
    return path.suffix.lower() == ".mat"


def chosen_table(path: Path, options: Namespace, report: Report = refuse) -> Roles:
    """The file, with only what the user has said of its columns."""
    table = read_table(path, reading_of(options, path)._replace(report=report))
    label, ignored = chosen_columns(table, options.label, options.ignore, options.type)
    group = find_column(table, options.group) if getattr(options, "group", None) else None
    if group and group is label:
        raise UsageError(f"the column {quoted(group.name)} is both the label and the group")
    return Roles(table, label, [*ignored, *filter(None, [group])], group)


def column_roles(options: Namespace, labelled: bool = True, report: Report = refuse) -> Roles:
    """Unless `labelled`, the default label column is one only if it is categorical, or labels
    messages."""
    table, label, left_out, group = chosen_table(options.file, options, report)
    table = examples.without_index(table)
    others = [column for column in table.columns if column not in left_out and column is not label]
    alone = len(others) + bool(label) <= 2
    reasons = {c: reason_to_leave_out(c, table.length, alone) for c in others if not c.typed}
    if label is None and others:
        # Identifiers do not count when a message file is recognised, but the last column does.
        candidates = [c for c in others if not reasons.get(c) or c is others[-1]]
        label = examples.default_label(candidates)
        is_class = label.kind == "categorical" and not reasons.get(label) and len(others) > 1
        if labelled or is_class or examples.is_message_file(candidates):
            question_label(label, [column for column in candidates if column is not label], table)
        else:
            label = None
    for column, reason in reasons.items():
        if reason and column is not label:
            left_out.append(column)
            remedy = (
                "use a number of days instead" if column.kind == "date" else "--type would keep it"
            )
            note(f"left out the column {quoted(column.name)}, since {reason}; {remedy}")
    return Roles(table, label, left_out, group)


def open_matlab(options: Namespace) -> matlab.MatFile:
    if options.label or options.ignore or options.type or getattr(options, "group", None):
        raise UsageError("a .mat file has no named columns: it gives `data` and `labels`")
    return matlab.MatFile(options.file)


def training_set(options: Namespace, in_folds: bool) -> tuple[Examples, Source | None]:
    """`in_folds` says that some of its rows will be held out from the others."""
    if is_matlab(options.file):
        training, source = open_matlab(options).training(), None
    else:
        training, source = examples.training_examples(*column_roles(options))
    return checked_for_leaks(training, in_folds and not options.no_group), source


def label_name(source: Source | None) -> str:
    return source.label if source else matlab.TRAINING[1]


def numbered_source(width: int) -> Source:
    """What a table must look like to stand in for a matrix."""
    names = [numbered_name(position) for position in range(width + 1)]
    return Source(names, False, names[:-1], names[-1])


def matlab_test_variables(file: matlab.MatFile) -> tuple[str, str]:
    return matlab.TEST if matlab.TEST[0] in file.declared else matlab.TRAINING


def held_out_set(path: Path, options: Namespace, like: Examples, source: Source | None) -> Examples:
    classes, width = like.labels.values, like.X.shape[1]
    if is_matlab(path):
        file = matlab.MatFile(path)
        return file.held_out(classes, width, matlab_test_variables(file)).labelled(path)
    source = source or numbered_source(width)
    table = read_table(path, reading_of(options, path), expecting_more(like, source))
    return examples.held_out_examples(table, source, like, path).labelled(path)
