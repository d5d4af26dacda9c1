"""mllabs train"""

from argparse import Namespace
from pathlib import Path

from mllabs.cli import catalog, loading
from mllabs.cli.parser import Parser
from mllabs.estimators.model_file import SavedModel, model_bytes
from mllabs.evaluation.validation import best_choice
from mllabs.support.errors import printable
from mllabs.support.writing import write_files


def add_arguments(parser: Parser) -> None:
    catalog.add_model(parser)
    loading.add_file_and_columns(parser)
    to = "where to save it"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL_FILE", help=to)


def run(options: Namespace) -> None:
    grid = catalog.settings_grid(options)
    examples, source = loading.training_set(options)
    model = catalog.default_model(options.model, examples)
    model = best_choice(model, grid, examples, options.seed).fit(examples.X, examples.labels)
    rows = getattr(examples.X, "rows", None) if options.model == "knn" else None
    write_files([(options.output, model_bytes(SavedModel(model, source, rows)))])
    settings = catalog.spelled_settings({name: getattr(model, name) for name in grid})
    what = f"{options.model} with {settings}" if settings else options.model
    size = f"{examples.X.shape[0]} rows of {len(model.classes_)} classes"
    print(printable(f"Trained {what} on {size}, and saved it to {options.output}"))
