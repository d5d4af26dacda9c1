"""mllabs train"""

from argparse import Namespace
from pathlib import Path

from mllabs.cli import catalog, loading
from mllabs.cli.parser import Parser
from mllabs.estimators.model_file import SavedModel, model_bytes
from mllabs.evaluation import validation
from mllabs.reports.files import json_text
from mllabs.support.errors import printable, quoted
from mllabs.support.writing import write_files


def add_arguments(parser: Parser) -> None:
    catalog.add_model(parser)
    loading.add_file_and_columns(parser)
    loading.add_groups(parser)
    catalog.add_goal(parser)
    parser.add_switch("--json", "print JSON")
    to = "where to save it"
    parser.add_argument("-o", "--output", type=Path, required=True, metavar="MODEL_FILE", help=to)


def run(options: Namespace) -> None:
    grid = catalog.settings_grid(options)
    examples, source = loading.training_set(options, validation.is_search(grid))
    model, goal = catalog.model_for(options.model, examples, options), catalog.goal_of(options)
    model = validation.best_choice(model, grid, examples, options.seed, goal)
    model = validation.fitted(model, examples, examples.labels, None, goal)
    rows = getattr(examples.X, "rows", None) if options.model == "knn" else None
    write_files([(options.output, model_bytes(SavedModel(model, source, rows)))])
    label, size = loading.label_name(source), examples.X.shape[0]
    chosen = validation.chosen(model, grid)
    record = {"model": options.model, "label": label, "rows": size, "settings": chosen}
    what = f"{options.model} with {catalog.spelled_settings(chosen)}" if chosen else options.model
    task = f"on {size} rows of {len(model.classes_)} classes, predicting {quoted(label)}"
    task += catalog.spelled_goal(options)
    said = printable(f"Trained {what} {task}, and saved it to {options.output}")
    print(json_text(record | {"classes": examples.labels.values}, 2) if options.json else said)
