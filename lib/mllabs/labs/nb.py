"""Naive Bayes on a pair of ARFF or CSV files."""

from pathlib import Path

from mllabs.estimators.naive_bayes import NaiveBayes
from mllabs.labs.arguments import check_argument_count, dataset_name
from mllabs.labs.lab import Options, Result
from mllabs.labs.task import Task, classification_result, table_task
from mllabs.labs.traces.bayes import TableTrace

USAGE = """\
Usage: python3 run_NB.py dataset
  dataset - base name of input files in the input/ folder"""


def load(arguments: list[str], options: Options) -> Task:
    check_argument_count(arguments, 1)
    return table_task(dataset_name(arguments[0]), options.input, ".arff", ".csv")


def run(arguments: list[str], options: Options) -> Result:
    task = load(arguments, options)
    model = task.trained(NaiveBayes())
    trace = TableTrace(model, task.test.X, task.classes)
    path = Path("outputNB", f"{task.name}.labels")
    return classification_result(task, model.predictAll(task.test.X), path, "Naive Bayes", trace)
