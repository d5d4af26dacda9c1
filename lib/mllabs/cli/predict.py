"""mllabs predict"""

from argparse import Namespace
from collections.abc import Iterable, Iterator
from itertools import batched, chain, starmap
from typing import Any

import numpy as np

from mllabs.cli import loading
from mllabs.cli.parser import Parser, existing_file
from mllabs.estimators.model_file import SavedModel, read_model
from mllabs.estimators.neighbors import NearestNeighbors
from mllabs.evaluation.explanations import nearest_rows, strongest_evidence
from mllabs.features.schema import TableSchema
from mllabs.models.softmax import softmax
from mllabs.parsers.decoding import format_of
from mllabs.parsers.formats import read_table
from mllabs.parsers.matlab.reader import MatFile
from mllabs.parsers.reading import expecting
from mllabs.reports.files import with_gaps
from mllabs.reports.prediction_files import Batch, formatted_rows, predictions_file, text_column
from mllabs.support.arrays import Floats
from mllabs.support.errors import printable
from mllabs.support.writing import write_files
from mllabs.tables.examples import Features, Source, gaps_of, match_columns, messages_of
from mllabs.tables.matching import match_key
from mllabs.tables.table import Table

EXPLAINED_AT_ONCE = 1000


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", type=existing_file, metavar="MODEL_FILE", help="from mllabs train")
    loading.add_file(parser)
    parser.add_switch("--proba", "follow each label with CLASS=PROBABILITY for every class")
    parser.add_switch("--explain", "follow each label with its evidence or its neighbours")
    loading.add_predictions_file(parser, "write a table of the labels and probabilities")


def run(options: Namespace) -> None:
    loading.check_predictions_file(options)
    saved = read_model(options.model)
    model, (X, table) = saved.model, _features(options, saved)
    classes, order = [str(name) for name in model.classes_.tolist()], model.tie_order_
    ids = loading.id_column(options, table, slice(None))

    def reasons(rows: slice, scores: Floats) -> list[str]:
        own = X if len(scores) == X.shape[0] else X[rows]
        return _reasons(saved, own, scores) if len(scores) else []

    def batch(rows: slice, scores: Floats) -> Batch:
        label = text_column(
            saved.source.label if saved.source else "label", classes, model.best(scores)
        )
        said = reasons(rows, scores) if options.explain else []
        after = [text_column("explanation", said, np.arange(len(said)))] * options.explain
        return Batch(
            [*((n, cells[rows]) for n, cells in ids), label], softmax(scores)[:, order], after
        )

    def lines(rows: slice, scores: Floats) -> Iterator[str]:
        names = list(map(printable, classes))
        parts: list[Iterable[str]] = [map(names.__getitem__, model.best(scores).tolist())]
        if options.proba:  # in the order of the training file's classes
            form = "\t".join(names[k].replace("%", "%%") + "=%.6f" for k in order)
            parts.append(formatted_rows(softmax(scores)[:, order], form))
        if options.explain:
            parts.append(map(printable, reasons(rows, scores)))
        return map("\t".join, zip(*parts, strict=True))

    blocks = model.score_blocks(X, EXPLAINED_AT_ONCE if options.explain else None)
    if options.output:
        listed, batches = [classes[k] for k in order], starmap(batch, blocks)
        write_files(
            [(options.output, predictions_file(options.output, listed, batches, gaps_of(X)))]
        )
        count = f"{X.shape[0]} prediction{'s' * (X.shape[0] != 1)}"
        print(printable(f"Wrote {count} to {options.output}"))
    elif X.shape[0]:
        for some in batched(
            with_gaps(chain.from_iterable(starmap(lines, blocks)), gaps_of(X)), 256, strict=False
        ):
            print("\n".join(some))


def _reasons(saved: SavedModel, X: Features, scores: Floats) -> list[str]:
    if isinstance(saved.model, NearestNeighbors):
        return nearest_rows(saved.model, X, scores, saved.rows)
    model: Any = saved.model
    reasons = strongest_evidence(model, X, scores)
    if not getattr(model, "near_share_", 0):  # which auto has
        return reasons
    votes = model.votes(X)[np.arange(len(reasons)), model.best(scores)].tolist()
    return [
        f"{said}; {vote:.0%} of the neighbours' vote"
        for said, vote in zip(reasons, votes, strict=True)
    ]


def _features(options: Namespace, saved: SavedModel) -> tuple[Features, Table | None]:
    """The model's columns, and the whole table that they are from."""
    path, schema = options.file, saved.model.encoder_.schema
    if loading.is_matlab(path):
        file = MatFile(path)
        return file.matrix(loading.matlab_test_variables(file)[0]), None
    source = saved.source or loading.numbered_source(schema.width)
    classes = [str(name) for name in saved.model.classes_.tolist()]
    fields = schema.fields if isinstance(schema, TableSchema) else []
    if isinstance(schema, TableSchema) and not saved.source:
        names = [field.name for field in fields]
        source = Source([*names, ""], schema.named, names, "")
    # A plain text file seldom has a header, so a first line that is a known word is a message.
    known = "categorical", *["text"] * (format_of(path) not in (".csv", ".tsv"))
    values = [value for field in fields if field.kind in known for value in field.values]
    expected = expecting(source, classes, [field.kind for field in fields], values)
    table = read_table(path, loading.reading_of(options, path), expected)
    if expected.lone_kind == "text":
        return messages_of(table, source, path), table
    features, label = match_columns(table, source, path)
    if label and not (table.named and source.named):
        found = set(map(match_key, label.written.values))
        if found and not found & set(map(match_key, classes)):
            cause = "is no class of the model, so the columns do not line up"
            raise label.error(label.written.first_row(0), f"{cause}; give both files a header")
    return features, table
