"""A training file with its test file, and the report that every classification lab makes."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from mllabs.estimators.classifier import Classifier
from mllabs.evaluation.metrics import confusion_matrix
from mllabs.labs.arguments import input_file
from mllabs.labs.lab import Result, Trace
from mllabs.labs.stand_ins import note_stand_ins
from mllabs.parsers.formats import read_table
from mllabs.parsers.reading import expecting_more
from mllabs.reports.classifier_plots import confusion_plot
from mllabs.reports.console import classification_report
from mllabs.reports.files import labels_bytes
from mllabs.support.arrays import Ints
from mllabs.support.errors import note, quoted
from mllabs.tables.examples import Examples, held_out_examples, training_examples
from mllabs.tables.matching import match_key


class Task(NamedTuple):
    name: str
    training: Examples
    test: Examples

    @property
    def classes(self) -> list[str]:
        """The training classes, then any that only the test rows have."""
        return self.test.labels.values

    @property
    def is_scored(self) -> bool:
        """Whether any test row has a label."""
        return bool((self.test.labels.codes >= 0).any())

    def trained[Model: Classifier](self, model: Model) -> Model:
        """The model, trained to predict positions in `classes`."""
        labels = self.training.labels
        return model.train(self.training.X, labels.codes, range(len(labels.values)))

    def spelled(self, predicted: Ints) -> list[str]:
        return [self.classes[code] for code in predicted.tolist()]


def table_task(name: str, folder: Path, *suffixes: str) -> Task:
    """The files NAME_train and NAME_test. As in the handout, labels -1 and 1 become 0 and 1."""
    training_path = input_file(folder, f"{name}_train", *suffixes)
    test_path = input_file(folder, f"{name}_test", *suffixes)
    note_stand_ins(training_path, test_path)
    table = read_table(training_path)
    training, source = training_examples(table)
    for column in training.X.columns:
        if column.kind == "date":
            note(f"left out the column {quoted(column.name)}, since it holds dates")
    table = read_table(test_path, expected=expecting_more(training, source))
    test = held_out_examples(table, source, training, test_path, needs_labels=False)
    return Task(name, _zero_and_one(training), _zero_and_one(test))


def _zero_and_one(examples: Examples) -> Examples:
    keys = [match_key(value) for value in examples.labels.values]
    if sorted(keys[:2]) != ["-1", "1"] or not set(keys[2:]) <= {"0"}:
        return examples
    labels = examples.labels.renamed(lambda value: "1" if match_key(value) == "1" else "0")
    return examples._replace(labels=labels)


def matrix_task(name: str, folder: Path) -> Task:
    """The four variables of NAME.mat."""
    from mllabs.parsers.matlab.reader import MatFile

    file = MatFile(input_file(folder, name, ".mat"))
    training = file.training()
    test = file.held_out(training.labels.values, training.X.shape[1], needs_labels=False)
    return Task(name, training, test)


def classification_result(
    task: Task,
    predicted: Ints,
    path: Path,
    model_name: str,
    trace: Trace,
    indent: int = 0,
    names: Sequence[str] = (),
) -> Result:
    """`names` are the classes' in the picture."""
    files = {path: labels_bytes(task.spelled(predicted))}
    if not task.is_scored:
        said = (
            f"Predicted {len(predicted)} test rows. They have no labels, so there is no accuracy."
        )
        return Result(said, files, trace)
    confusion = confusion_matrix(task.test.labels.codes, predicted, len(task.classes))
    if unlabelled := len(predicted) - int(confusion.sum()):
        note(f"{unlabelled} of the test rows have no label: they are predicted, but not scored")
    text = classification_report(confusion, task.classes, indent)
    draw = partial(confusion_plot, confusion, names or task.classes, f"{model_name} on {task.name}")
    picture = {path.with_name(f"{path.stem}_confusion.png"): draw}
    return Result(text, files, trace, extra_pictures=picture)
