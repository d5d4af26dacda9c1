"""mllabs describe"""

from argparse import Namespace
from heapq import nsmallest
from typing import Any

import numpy as np

from mllabs.cli import loading
from mllabs.cli.parser import Parser
from mllabs.evaluation.leaks import checked_for_leaks
from mllabs.evaluation.summary import summaries
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_text
from mllabs.support.arrays import Matrix, cells_of, is_sparse
from mllabs.support.command import tell_error
from mllabs.support.errors import FileError, Report, note
from mllabs.tables.cells import Coded
from mllabs.tables.examples import Examples
from mllabs.tables.labels import read_classes

TOP_VALUES = 4
SHOWN_PROBLEMS, SHOWN_CLASSES = 50, 30
QUARTILES = "min", "25%", "50%", "75%", "max"


def add_arguments(parser: Parser) -> None:
    loading.add_file_and_columns(parser)
    parser.add_switch("--json", "print JSON")


def run(options: Namespace) -> int:
    """The table is shown whatever its faults, and then they are all told."""
    faults: list[FileError] = []
    is_matlab = loading.is_matlab(options.file)
    rows, columns, labels = _matrix(options) if is_matlab else _table(options, faults.append)
    classes = dict(zip(labels.values, labels.counts().tolist(), strict=True)) if labels else {}
    problems = [fault.cause for fault in sorted(faults, key=lambda fault: fault.line or 0)]
    record = {"rows": rows, "columns": columns, "classes": classes, "problems": problems}
    print(json_text(record, 2) if options.json else _report(rows, columns, classes), flush=True)
    for problem in problems[:SHOWN_PROBLEMS]:
        tell_error(f"{options.file}, {problem}")
    if len(problems) > SHOWN_PROBLEMS:
        note(f"--json lists the other {len(problems) - SHOWN_PROBLEMS} problems")
    return int(bool(problems))


def _report(rows: int, columns: list[dict[str, Any]], classes: dict[str, int]) -> str:
    lines = [[c["name"], c["type"], c["role"], c["missing"], _summary(c)] for c in columns]
    total = max(sum(classes.values()), 1)
    shares = [[name, count, f"{count / total:.1%}"] for name, count in classes.items()]
    balance = table(["class", "rows", "share"], shares[:SHOWN_CLASSES]) if shares else ""
    if len(shares) > SHOWN_CLASSES:
        balance += f"\n... and {len(shares) - SHOWN_CLASSES} more classes, which --json has"
    header = ["column", "type", "role", "missing", "min, quartiles, max, or top values"]
    return paragraphs(f"{rows} rows", table(header, lines, -1), balance)


def _table(options: Namespace, report: Report) -> tuple[int, list[dict[str, Any]], Coded | None]:
    file, label, left_out, _ = roles = loading.column_roles(options, report=report)
    labels = None
    try:
        labels = read_classes(label) if label else None
    except FileError as error:  # describing the file is how one finds the right label
        note(error.cause)
    features, columns = roles.features(), []
    if labels:
        checked_for_leaks(Examples(features, labels).take(np.flatnonzero(labels.codes >= 0)), False)
    used = file.without([*left_out, *filter(None, [labels and label])]).columns
    numeric = [column for column in used if column.kind == "numeric"]
    measured = dict(zip(numeric, summaries(file.matrix(numeric)), strict=True))
    for column in file.columns:
        if labels and column is label:
            facts = _counted("categorical", labels)
        elif column in left_out or column.kind not in ("numeric", "categorical"):
            facts = _counted(column.kind, column.written)
        elif column.kind == "categorical":
            facts = _counted(column.kind, column.categories)
        else:
            facts = {"type": column.kind} | measured[column]
        role = "label" if column is label else "left out" if column in left_out else "feature"
        columns.append({"name": column.name, "role": role} | facts)
    return file.length, columns, labels


def _counted(kind: str, coded: Coded) -> dict[str, Any]:
    rows = zip(coded.counts().tolist(), coded.values, strict=True)
    counted = [(-count, value) for count, value in rows if count]  # commonest first, once sorted
    facts = {"type": kind, "missing": int((coded.codes < 0).sum()), "distinct": len(counted)}
    return facts | {"top": {value: -n for n, value in nsmallest(TOP_VALUES, counted)}}


def _matrix(options: Namespace) -> tuple[int, list[dict[str, Any]], Coded | None]:
    """The columns of a matrix have no names, so it is described as a whole."""
    X: Matrix
    X, labels, *_ = loading.open_matlab(options).training()
    cells = cells_of(X).ravel("K")
    kind = f"sparse, {len(cells)} cells stored" if is_sparse(X) else f"numeric, {X.dtype}"
    data = {"name": f"data ({X.shape[1]} columns)", "role": "feature"}
    facts = {"type": kind} | summaries(cells.astype(float)[:, None])[0]
    label = {"name": "labels", "role": "label"} | _counted("categorical", labels)
    return X.shape[0], [data | facts, label], labels


def _summary(column: dict[str, Any]) -> str:
    if "top" not in column:
        return ", ".join(f"{column[name]:.10g}" for name in QUARTILES if name in column)
    top = [f"{v if len(v) <= 24 else v[:21] + '...'} ({n})" for v, n in column["top"].items()]
    others = column["distinct"] - len(top)
    return ", ".join([*top, f"and {others} more"] if others else top)
