"""Logistic regression by per-example SGD on a pair of CSV or ARFF files."""

from functools import partial
from pathlib import Path

from mllabs.estimators.linear import LogisticRegression
from mllabs.labs.arguments import check_argument_count, dataset_name, positive_number
from mllabs.labs.lab import Options, Result
from mllabs.labs.task import Task, classification_result, table_task
from mllabs.labs.traces.linear import LogisticTrace
from mllabs.reports import classifier_plots

USAGE = """\
Usage: python3 run_LR.py dataset alpha
  dataset - base name of input files in the input/ folder
  alpha - learning rate during gradient descent"""


def load(arguments: list[str], options: Options) -> tuple[Task, LogisticRegression]:
    check_argument_count(arguments, 2)
    name, rate = dataset_name(arguments[0]), positive_number(arguments[1], "alpha")
    final_run = not options.handout  # the handout's check keeps the file's order and units
    model = LogisticRegression(rate, shuffle=final_run, scale=final_run, seed=options.seed)
    return table_task(name, options.input, ".csv", ".arff"), model


def run(arguments: list[str], options: Options) -> Result:
    task, model = load(arguments, options)
    predicted = task.trained(model).predictAll(task.test.X)
    trace = LogisticTrace(model, task)
    path = Path("outputLR", f"{task.name}.labels")
    result = classification_result(task, predicted, path, "Logistic regression", trace, indent=1)
    X, y, title = task.training.X, task.training.labels.codes, f"Logistic regression on {task.name}"
    draw = partial(classifier_plots.pca_plot, model, X, y, task.classes, title)
    pca = path.with_name(f"{task.name}_pca.png")
    return result._replace(extra_pictures={**result.extra_pictures, pca: draw})
