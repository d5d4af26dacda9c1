"""The nearest-neighbour rule on a .mat file, and its learning curve."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from mllabs.estimators.neighbors import NearestNeighbors
from mllabs.evaluation.learning_curve import learning_curve
from mllabs.labs.arguments import dataset_and_rest, positive_integer
from mllabs.labs.lab import Options, Result
from mllabs.labs.task import Task, classification_result, matrix_task
from mllabs.labs.traces.neighbors import NeighborTrace
from mllabs.reports import classifier_plots
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_bytes
from mllabs.support.arrays import Ints, dense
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
    trace = NeighborTrace(model, task)
    predicted = model.predictAll(task.test.X)
    result = classification_result(task, predicted, path, "Nearest neighbour", trace)
    if task.is_scored and math.isqrt(width := task.test.X.shape[1]) ** 2 == width > 4:  # images
        misread = {
            path.with_name(f"{task.name}_misread.png"): partial(_misread, model, task, predicted)
        }
        result = result._replace(extra_pictures={**result.extra_pictures, **misread})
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


def _misread(model: NearestNeighbors, task: Task, predicted: Ints) -> bytes:
    actual = task.test.labels.codes
    wrong = np.flatnonzero((predicted != actual) & (actual >= 0))
    rows = wrong[: classifier_plots.MOST_MISREAD]
    found = model.neighbors(task.test.X[rows])[0][:, 0]
    captions = [
        (f"row {row + 1}: {task.classes[actual[row]]}", f"nearest: {task.classes[predicted[row]]}")
        for row in rows
    ]
    title = f"{len(rows)} of the {len(wrong)} misread rows of {task.name}, with their neighbours"
    return classifier_plots.image_pairs_plot(
        dense(task.test.X[rows]), dense(task.training.X[found]), captions, title
    )
