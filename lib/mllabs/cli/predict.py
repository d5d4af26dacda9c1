"""mllabs predict"""

from argparse import Namespace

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
from mllabs.reports.files import with_empty_rows
from mllabs.support.errors import printable
from mllabs.tables.examples import Features, Source, match_columns, messages_of
from mllabs.tables.matching import match_key


def add_arguments(parser: Parser) -> None:
    parser.add_argument("model", type=existing_file, metavar="MODEL_FILE", help="from mllabs train")
    loading.add_file(parser)
    parser.add_switch("--proba", "follow each label with CLASS=PROBABILITY for every class")
    parser.add_switch("--explain", "follow each label with its evidence or its neighbours")


def run(options: Namespace) -> None:
    saved = read_model(options.model)
    model, X = saved.model, _features(options, saved)
    if not X.shape[0]:
        return
    scores, classes = model.scores(X), [printable(str(name)) for name in model.classes_.tolist()]
    columns = [[classes[code] for code in model.best(scores).tolist()]]
    if options.proba:
        probabilities = softmax(scores)
        for k in model.tie_order_:  # the order of the training file's classes
            columns.append([f"{classes[k]}={p:.6f}" for p in probabilities[:, k].tolist()])
    if options.explain:
        if isinstance(model, NearestNeighbors):
            reasons = nearest_rows(model, X, scores, saved.rows)
        else:
            reasons = strongest_evidence(model, X, scores)
        columns.append(list(map(printable, reasons)))
    print("\n".join(with_empty_rows(map("\t".join, zip(*columns, strict=True)), X)))


def _features(options: Namespace, saved: SavedModel) -> Features:
    path, schema = options.file, saved.model.encoder_.schema
    if loading.is_matlab(path):
        file = MatFile(path)
        return file.matrix(loading.matlab_test_variables(file)[0])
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
        return messages_of(table, source.features[0], path)
    features, label = match_columns(table, source, path)
    if label and not (table.named and source.named):
        found = set(map(match_key, label.written.values))
        if found and not found & set(map(match_key, classes)):
            cause = "is no class of the model, so the columns do not line up"
            raise label.error(label.written.first_row(0), f"{cause}; give both files a header")
    return features
