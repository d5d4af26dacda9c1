"""mllabs split"""

from argparse import ArgumentTypeError, Namespace
from pathlib import Path

import numpy as np

from mllabs.cli import loading
from mllabs.cli.parser import Parser
from mllabs.evaluation.splits import stratified_split
from mllabs.features import transforms
from mllabs.labs.arguments import dataset_name
from mllabs.parsers.decoding import format_of
from mllabs.reports.table_files import arff_file, csv_file
from mllabs.support.errors import FileError, UsageError, printable, quoted
from mllabs.support.writing import write_files
from mllabs.tables.spelling import PLAIN_NUMBER


def add_arguments(parser: Parser) -> None:
    loading.add_file_and_columns(parser)
    parser.add_option("name", "NAME", "writes input/NAME_train and input/NAME_test")
    parser.add_option("--test", "SHARE", "the test rows' share (default 0.2)", _share, 0.2)
    loading.add_groups(parser)
    parser.add_seed()


def _share(text: str) -> float:
    if not (PLAIN_NUMBER.fullmatch(text) and 0 < float(text) < 1):
        raise ArgumentTypeError(f"{quoted(text)} is not a number between 0 and 1")
    return float(text)


def run(options: Namespace) -> None:
    name = dataset_name(options.name)
    if loading.is_matlab(options.file):
        raise UsageError("split reads tables; a lab's .mat file holds both parts")
    examples, source = loading.training_set(options, in_folds=True)
    features, labels, label = examples.X, examples.labels, loading.label_name(source)
    if len(labels.codes) < 2:
        raise FileError(options.file, "there are too few rows to split")
    # Only ARFF can declare a type. Both files get the whole table's values, so they agree.
    is_arff = format_of(options.file) == ".arff" or bool(options.type)
    columns = [transforms.declared_column(c, c) if is_arff else c for c in features.columns]
    codes = np.full(features.length, -1)  # a row without a label is in neither part
    codes[features.select(np.arange(features.length))] = labels.codes
    columns.append(transforms.made_column(label, labels._replace(codes=codes), "categorical"))
    suffix, other = (".arff", ".csv") if is_arff else (".csv", ".arff")
    files, lines = [], []
    parts = stratified_split(labels.codes, options.test, options.seed, examples.groups)
    for part, rows in zip(("train", "test"), parts, strict=True):
        path = Path("input", f"{name}_{part}{suffix}")
        if (older := path.with_suffix(other)).exists():
            raise UsageError(
                f"a lab might read {older} in place of the new file; choose another name"
            )
        own = features.with_columns(columns)[rows]
        files.append((path, arff_file(own, path.stem) if is_arff else csv_file(own, ",")))
        lines.append(
            printable(f"Wrote {len(rows)} rows to {path}" + ", replacing it" * path.exists())
        )
    write_files(files)
    print(*lines, printable(f"The label, {quoted(label)}, is the last column."), sep="\n")
