"""The nearest-neighbour rule on a .mat file, and its learning curve."""

from functools import partial
from pathlib import Path

from mllabs.estimators.neighbors import NearestNeighbors
from mllabs.evaluation.learning_curve import learning_curve
from mllabs.labs.arguments import dataset_and_rest, positive_integer
from mllabs.labs.lab import Options, Result
from mllabs.labs.task import Task, classification_result, matrix_task
from mllabs.reports import classifier_plots
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_bytes
from mllabs.support.errors import UsageError

USAGE = """\
Usage: python3 run_knn.py dataset [n ...]
  dataset - base name of a .mat file in the input/ folder
  n - numbers of training rows for the learning curve"""


def lab_model() -> NearestNeighbors:
    """The handout allows no library's search, and a tie goes to the lowest training index."""
    return NearestNeighbors(tree=False, share_ties=False)


def load(arguments: list[str], options: Options) -> tuple[Task, list[int]]:
    name, rest = dataset_and_rest(arguments)
    sizes = [positive_integer(text, "n") for text in rest]
    task = matrix_task(name, options.input)
    if max(sizes, default=0) > (rows := len(task.training.labels.codes)):
        raise UsageError(f"n is {max(sizes)}, but {name} has only {rows} training rows")
    if sizes and not task.is_scored:
        raise UsageError(f"a learning curve needs test labels, and {name} has none")
    return task, sizes


def run(arguments: list[str], options: Options) -> Result:
    task, sizes = load(arguments, options)
    model = task.trained(lab_model())
    path = Path("output", "knn", f"{task.name}.labels")
    trace = _trace(model, task) if options.trace else ""
    predicted = model.predictAll(task.test.X)
    result = classification_result(task, predicted, path, "Nearest neighbour", trace)
    if not sizes:
        return result

    errors = learning_curve(model, task.training, task.test, sizes, options.seed)
    means, deviations = errors.mean(axis=1).tolist(), errors.std(axis=1).tolist()
    curve = {"sizes": sizes, "mean": means, "std": deviations, "errors": errors}
    rows = zip(sizes, means, deviations, strict=True)
    text = paragraphs(result.text, table(["n", "mean test error", "standard deviation"], rows, 0))
    title = f"Learning curve of the nearest neighbour on {task.name}"
    result.files[path.with_name(f"{task.name}_curve.json")] = json_bytes(curve, 2)
    draw = partial(classifier_plots.learning_curve_plot, sizes, errors, title)
    return result._replace(text=text, pictures={path.with_name(f"{task.name}_curve.png"): draw})


def _trace(model: NearestNeighbors, task: Task) -> str:
    found, distances = model.neighbors(task.test.X)
    found, distances = found[:, 0], distances[:, 0]
    labels = task.spelled(task.training.labels.codes[found])
    rows = zip(range(len(found)), found.tolist(), distances.tolist(), labels, strict=True)
    return table(["test index", "nearest training index", "distance", "label"], rows, 0)
