"""mllabs train"""

from argparse import Namespace
from pathlib import Path

import numpy as np

from mllabs.cli import catalog, loading
from mllabs.cli.parser import Parser
from mllabs.evaluation.validation import tuned
from mllabs.reports.files import write_files
from mllabs.reports.model_file import SavedModel, model_bytes
from mllabs.support.errors import printable


def add_arguments(parser: Parser) -> None:
    catalog.add_model(parser)
    loading.add_file_and_columns(parser)
    parser.add_argument(
        "-o", "--output", type=Path, required=True, metavar="MODEL_FILE", help="where to save it"
    )


def run(options: Namespace) -> None:
    grid = catalog.settings_grid(options)
    examples, source = loading.training_set(options)
    model = tuned(catalog.default_model(options.model, examples), grid, examples, options.seed)
    model.classes_ = np.array(examples.labels.values)[model.classes_]
    rows = getattr(examples.X, "rows", None) if options.model == "knn" else None
    write_files([(options.output, model_bytes(SavedModel(model, source, rows)))])
    settings = catalog.spelled_settings({name: getattr(model, name) for name in grid})
    what = f"{options.model} with {settings}" if settings else options.model
    size = f"{examples.X.shape[0]} rows of {len(model.classes_)} classes"
    print(printable(f"Trained {what} on {size}, and saved it to {options.output}"))
