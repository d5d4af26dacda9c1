"""mllabs predict"""

from argparse import Namespace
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
from mllabs.reports.prediction_files import predictions_file, probability_columns, text_column
from mllabs.support.arrays import Floats
from mllabs.support.errors import printable
from mllabs.support.writing import write_files
from mllabs.tables.examples import Features, Source, gaps_of, match_columns, messages_of
from mllabs.tables.matching import match_key
from mllabs.tables.table import Table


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
    scores, classes = model.scores(X), [str(name) for name in model.classes_.tolist()]
    best, order = model.best(scores), model.tie_order_  # that of the training file's classes
    reasons = _reasons(saved, X, scores) if options.explain and len(best) else []
    if options.output:
        columns = loading.id_column(options, table, slice(None))
        columns.append(text_column(saved.source.label if saved.source else "label", classes, best))
        columns += probability_columns([classes[k] for k in order], softmax(scores)[:, order])
        if options.explain:
            columns.append(text_column("explanation", reasons, np.arange(len(reasons))))
        write_files([(options.output, predictions_file(options.output, columns, gaps_of(X)))])
        count = f"{len(best)} prediction{'s' * (len(best) != 1)}"
        print(printable(f"Wrote {count} to {options.output}"))
    elif len(best):
        names = list(map(printable, classes))
        parts = [[names[code] for code in best.tolist()]]
        if options.proba:
            probabilities = softmax(scores)
            parts += [[f"{names[k]}={p:.6f}" for p in probabilities[:, k].tolist()] for k in order]
        if options.explain:
            parts.append(list(map(printable, reasons)))
        print("\n".join(with_gaps(map("\t".join, zip(*parts, strict=True)), gaps_of(X), "")))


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
