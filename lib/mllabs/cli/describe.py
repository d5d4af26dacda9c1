"""mllabs describe"""

from argparse import Namespace
from heapq import nsmallest
from typing import Any

import numpy as np

from mllabs.cli import loading
from mllabs.cli.parser import Parser
from mllabs.evaluation.summary import summarize
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_text
from mllabs.support.arrays import Floats, Matrix, is_sparse
from mllabs.support.errors import FileError, note
from mllabs.tables.cells import Coded
from mllabs.tables.labels import read_classes

TOP_VALUES = 4
QUARTILES = "min", "25%", "50%", "75%", "max"


def add_arguments(parser: Parser) -> None:
    loading.add_file_and_columns(parser)
    parser.add_switch("--json", "print JSON")


def run(options: Namespace) -> None:
    rows, columns, labels = (_matrix if loading.is_matlab(options.file) else _table)(options)
    classes = dict(zip(labels.values, labels.counts().tolist(), strict=True)) if labels else {}
    if options.json:
        print(json_text({"rows": rows, "columns": columns, "classes": classes}, 2))
        return
    lines = [[c["name"], c["type"], c["role"], c["missing"], _summary(c)] for c in columns]
    total = max(sum(classes.values()), 1)
    shares = [[name, count, f"{count / total:.1%}"] for name, count in classes.items()]
    balance = table(["class", "rows", "share"], shares) if shares else ""
    header = ["column", "type", "role", "missing", "min, quartiles, max, or top values"]
    print(paragraphs(f"{rows} rows", table(header, lines, -1), balance))


def _table(options: Namespace) -> tuple[int, list[dict[str, Any]], Coded | None]:
    file, label, left_out = loading.column_roles(options)
    labels = None
    try:
        labels = read_classes(label) if label else None
    except FileError as error:  # describing the file is how one finds the right label
        note(error.cause)
    columns = []
    for column in file.columns:
        if labels and column is label:
            facts = _counted("categorical", labels)
        elif column in left_out or column.kind not in ("numeric", "categorical"):
            facts = _counted(column.kind, column.written)
        elif column.kind == "categorical":
            facts = _counted(column.kind, column.categories)
        else:
            facts = _measured(column.kind, column.numbers)
        role = "label" if column is label else "left out" if column in left_out else "feature"
        columns.append({"name": column.name, "role": role} | facts)
    return file.length, columns, labels


def _measured(kind: str, numbers: Floats) -> dict[str, Any]:
    return {"type": kind, "missing": int(np.isnan(numbers).sum())} | summarize(numbers)


def _counted(kind: str, coded: Coded) -> dict[str, Any]:
    rows = zip(coded.counts().tolist(), coded.values, strict=True)
    counted = [(-count, value) for count, value in rows if count]  # commonest first, once sorted
    facts = {"type": kind, "missing": int((coded.codes < 0).sum()), "distinct": len(counted)}
    return facts | {"top": {value: -n for n, value in nsmallest(TOP_VALUES, counted)}}


def _matrix(options: Namespace) -> tuple[int, list[dict[str, Any]], Coded | None]:
    """The columns of a matrix have no names, so it is described as a whole."""
    X: Matrix
    X, labels, *_ = loading.open_matlab(options).training()
    cells = X.data if is_sparse(X) else X.ravel("K")
    kind = f"sparse, {len(cells)} cells stored" if is_sparse(X) else f"numeric, {X.dtype}"
    data = {"name": f"data ({X.shape[1]} columns)", "role": "feature"}
    facts = _measured(kind, cells.astype(float))
    label = {"name": "labels", "role": "label"} | _counted("categorical", labels)
    return X.shape[0], [data | facts, label], labels


def _summary(column: dict[str, Any]) -> str:
    if "top" not in column:
        return ", ".join(f"{column[name]:.10g}" for name in QUARTILES if name in column)
    top = [f"{v if len(v) <= 24 else v[:21] + '...'} ({n})" for v, n in column["top"].items()]
    others = column["distinct"] - len(top)
    return ", ".join([*top, f"and {others} more"] if others else top)
