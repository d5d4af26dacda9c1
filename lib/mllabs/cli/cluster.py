"""mllabs cluster"""

from argparse import BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.cli import loading
from mllabs.cli.parser import Parser, whole_number
from mllabs.estimators.kmeans import KMeans
from mllabs.estimators.mixture import GaussianMixture
from mllabs.features.inputs import read_parts
from mllabs.kernels.sums import moments_by_group
from mllabs.parsers.matlab.reader import TRAINING
from mllabs.parsers.points import read_points
from mllabs.reports import data_plots
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_text, labels_bytes, with_gaps
from mllabs.support.errors import note, quoted
from mllabs.support.writing import write_files
from mllabs.tables.cells import Coded
from mllabs.tables.examples import Features, gaps_of
from mllabs.tables.roles import note_doubtful_kinds

SHOWN_COLUMNS = 12


def add_arguments(parser: Parser) -> None:
    parser.add_argument("method", choices=["kmeans", "gmm"])
    loading.add_file_and_columns(parser)
    parser.add_argument("-k", type=whole_number(1), required=True, help="the number of clusters")
    scaling = "standardise the columns (default: in tables)"
    parser.add_argument("--scale", action=BooleanOptionalAction, help=scaling)
    parser.add_option("-o --output", "FILE", "write each row's cluster, one a line", Path)
    parser.add_seed()
    parser.add_switch("--json", "print JSON, with each row's cluster")
    parser.add_switch("--plot", "draw the clusters in output/cluster/")


def run(options: Namespace) -> None:
    X, classes = _rows(options)
    scale = hasattr(X, "columns") if options.scale is None else options.scale
    kind = KMeans if options.method == "kmeans" else GaussianMixture
    model = kind(options.k, scale=scale, seed=options.seed).fit(X)

    # Centres are given in the file's own units, as the mean of each cluster's rows.
    schema = model.encoder_.schema
    names = [field.name for field in schema.fields if field.kind == "numeric"]
    counts, means, _ = moments_by_group(read_parts(schema, X).numbers, model.labels_, options.k)
    means = means.astype(object)
    means[counts == 0] = None  # the cluster has no value in this column
    sizes, labels = np.bincount(model.labels_, minlength=options.k).tolist(), model.labels_ + 1
    result = {"columns": names, "sizes": sizes, "centers": means.tolist(), "labels": labels}
    measure = "distortion" if isinstance(model, KMeans) else "log_likelihood"
    result[measure] = getattr(model.learned, measure)
    fit = f"{measure.replace('log_', 'mean log-')} {result[measure]:.6g}"

    files = []
    if options.output:
        files.append((options.output, labels_bytes(with_gaps(labels.tolist(), gaps_of(X), ""))))
    picture = Path("output", "cluster", f"{options.file.stem}_{options.method}.png")
    if options.plot:
        points, learned = model.points(X), model.learned
        if isinstance(model, GaussianMixture) and not learned.shares.size:
            shapes = [learned.means, learned.covariances]
        else:
            shapes = [moments_by_group(points, model.labels_, options.k).means]
        panel = data_plots.ClusterPanel(fit, points, model.labels_, *shapes)
        drawn = model.encoder_.feature_names()[:2]
        axes = [name + ", standardised" * (scale and name in names) for name in drawn]
        title = f"{options.method} on {options.file.name}"
        files.append((picture, data_plots.cluster_plot([panel], title, axes)))
    write_files(files)
    if options.plot:
        note(f"drew {picture}")
    heading = f"{options.method} with {options.k} clusters{' on standardised columns' * scale}"
    print(json_text(result) if options.json else f"{heading}: {fit}\n\n{_tables(result, classes)}")


def _rows(options: Namespace) -> tuple[Features, Coded | None]:
    if options.file.suffix.lower() == ".json":
        return read_points(options.file), None
    if loading.is_matlab(options.file):
        return loading.open_matlab(options).matrix(TRAINING[0]), None
    file, label, left_out, _ = loading.column_roles(options, labelled=False)
    if label and not options.label:
        note(f"the column {quoted(label.name)} is taken as the label, and is not clustered on")
    features = file.without([*left_out, *filter(None, [label])])
    note_doubtful_kinds(features.columns)
    return features, label.categories if label else None


def _tables(result: dict[str, Any], classes: Coded | None) -> str:
    clusters = range(1, len(result["sizes"]) + 1)
    centers = zip(clusters, result["sizes"], result["centers"], strict=True)
    rows = [[number, size, *center[:SHOWN_COLUMNS]] for number, size, center in centers]
    tables = [table(["cluster", "rows", *result["columns"][:SHOWN_COLUMNS]], rows)]
    if classes and len(classes.values) <= 30:
        members = [classes._replace(codes=classes.codes[result["labels"] == n]) for n in clusters]
        counts = [[n, *coded.counts()] for n, coded in enumerate(members, 1)]
        tables.append(table(["cluster", *classes.values], counts))
    return paragraphs(*tables)
