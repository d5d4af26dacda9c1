"""mllabs predict"""

from argparse import Namespace

from mllabs.cli import loading
from mllabs.cli.parser import Parser, existing_file
from mllabs.estimators.model_file import SavedModel, read_model
from mllabs.estimators.neighbors import NearestNeighbors
from mllabs.evaluation.explanations import nearest_rows, strongest_evidence
from mllabs.features.schema import TableSchema
from mllabs.models.softmax import softmax
from mllabs.parsers.formats import read_table
from mllabs.parsers.matlab.reader import MatFile
from mllabs.parsers.messages import read_new_messages
from mllabs.support.errors import printable
from mllabs.tables.examples import Features, Source, match_columns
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
    print("\n".join(map("\t".join, zip(*columns, strict=True))))


def _features(options: Namespace, saved: SavedModel) -> Features:
    path, schema = options.file, saved.model.encoder_.schema
    if loading.is_matlab(path):
        file = MatFile(path)
        return file.matrix(loading.matlab_test_variables(file)[0])
    source = saved.source or loading.numbered_source(schema.width)
    classes = [str(name) for name in saved.model.classes_.tolist()]
    if isinstance(schema, TableSchema):
        names = [field.name for field in schema.fields]
        source = saved.source or Source([*names, ""], schema.named, names, "")
        if [field.kind for field in schema.fields] == ["text"] and path.suffix.lower() != ".arff":
            return read_new_messages(path, source, classes, options.encoding, options.header)
    table = read_table(path, options.encoding, options.header, source.names)
    features, label = match_columns(table, source, path)
    if label and not (table.named and source.named):
        found = set(map(match_key, label.written.values))
        if found and not found & set(map(match_key, classes)):
            cause = "is no class of the model, so the columns do not line up"
            raise label.error(label.written.first_row(0), f"{cause}; give both files a header")
    return features
