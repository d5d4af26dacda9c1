"""mllabs cluster"""

from argparse import ArgumentTypeError, BooleanOptionalAction, Namespace
from pathlib import Path
from typing import Any

from mllabs.cli import loading
from mllabs.cli.parser import Parser, whole_number
from mllabs.estimators.clusterer import Clusterer
from mllabs.estimators.kmeans import KMeans
from mllabs.estimators.mixture import GaussianMixture
from mllabs.evaluation.cluster_quality import measures_of, merit
from mllabs.kernels.moments import moments_by_group
from mllabs.parsers.matlab.reader import TRAINING
from mllabs.parsers.points import read_points
from mllabs.reports import data_plots
from mllabs.reports.centers import centers_of, centers_table
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_text, with_gaps, write_results
from mllabs.support.errors import DataError, note, quoted
from mllabs.support.progress import progress
from mllabs.tables.cells import Coded
from mllabs.tables.examples import Features, gaps_of

MOST_CHOICES = 100
MEASURES = {
    "distortion": "distortion",
    "log_likelihood": "mean log-likelihood",
    "silhouette": "silhouette",
    "bic": "BIC",
    "collapsed": "collapsed directions",
    "adjusted_rand": "adjusted Rand index",
}


def add_arguments(parser: Parser) -> None:
    parser.add_argument("method", choices=["kmeans", "gmm"])
    loading.add_file_and_columns(parser)
    how_many = "the number of clusters, or a range such as 2-10 to choose from"
    parser.add_argument("-k", type=_counts, required=True, help=how_many)
    scaling = "standardise the columns (default: in tables)"
    parser.add_argument("--scale", action=BooleanOptionalAction, help=scaling)
    parser.add_option("-o --output", "FILE", "write each row's cluster, one a line", Path)
    parser.add_seed()
    parser.add_switch("--json", "print JSON, with each row's cluster")
    parser.add_switch("--plot", "draw the clusters in output/cluster/")


def _counts(text: str) -> range:
    low, dash, high = text.partition("-")
    first, last = (whole_number(1)(part) for part in (low, high if dash else low))
    if not 0 <= last - first < MOST_CHOICES:
        raise ArgumentTypeError(f"{quoted(text)} is not a rising range of at most {MOST_CHOICES}")
    return range(first, last + 1)


def run(options: Namespace) -> None:
    X, classes = _rows(options)
    scale = hasattr(X, "columns") if options.scale is None else options.scale
    kind = KMeans if options.method == "kmeans" else GaussianMixture
    models: list[Clusterer] = []
    for k in progress(options.k, "k"):
        try:
            models.append(kind(k, scale=scale, seed=options.seed).fit(X))
        except DataError as error:
            if not models:
                raise
            note(f"stopped at k = {k - 1}: {error}")
            break
    measured = measures_of(models, X, classes)
    criterion = "silhouette" if kind is KMeans else "bic"
    best = max(range(len(models)), key=lambda place: merit(models[place], measured[place]))
    model, is_choice = models[best], len(models) > 1
    labels, centers = (
        model.labels_ + 1,
        centers_of(X, model.encoder_.schema, model.labels_, model.k),
    )
    result = centers | {"labels": labels} | measured[best] | {"choices": measured}
    measure = next(name for name in MEASURES if name in result)
    fit = f"{MEASURES[measure]} {result[measure]:.6g}"

    pictures, stem = {}, Path("output", "cluster", f"{options.file.stem}_{options.method}")
    if options.plot:
        title = f"{options.method} on {options.file.name}"
        pictures[Path(f"{stem}.png")] = _picture(model, X, fit, title)
        if is_choice:
            curves = {
                MEASURES[name]: [m[name] for m in measured] for name in MEASURES if name in result
            }
            pictures[Path(f"{stem}_k.png")] = data_plots.choice_plot(
                options.k[: len(models)], curves, model.k, title
            )
    files = []
    if options.output:
        files.append((options.output, with_gaps(map(str, labels.tolist()), gaps_of(X))))
    write_results(pictures, files)
    if options.json:
        print(json_text(result))
        return
    header = [MEASURES.get(name, name) for name in measured[0]]
    choice = table(header, (list(each.values()) for each in measured), 0)
    choice += f"\nThe best by {MEASURES[criterion]} is k = {model.k}."
    choice += " A collapsed mixture comes last." * any(each.get("collapsed") for each in measured)
    heading = f"{options.method} with {model.k} clusters{' on standardised columns' * scale}: {fit}"
    print(
        paragraphs(choice * is_choice, heading, centers_table(centers), _agreement(result, classes))
    )


def _picture(model: Clusterer, X: Features, fit: str, title: str) -> bytes:
    points, learned = model.points(X), model.learned
    if isinstance(model, GaussianMixture) and not learned.shares.size:
        shapes = [learned.means, learned.covariances]
    else:
        shapes = [moments_by_group(points, model.labels_, model.k).means]
    numbers = [field.name for field in model.encoder_.fields("numeric")]
    drawn = model.encoder_.feature_names()[:2]
    axes = [name + ", standardised" * (model.scale and name in numbers) for name in drawn]
    panel = data_plots.ClusterPanel(fit, points, model.labels_, *shapes)
    return data_plots.cluster_plot([panel], title, axes)


def _rows(options: Namespace) -> tuple[Features, Coded | None]:
    if options.file.suffix.lower() == ".json":
        return read_points(options.file), None
    if loading.is_matlab(options.file):
        return loading.open_matlab(options).matrix(TRAINING[0]), None
    roles = loading.column_roles(options, labelled=False)
    label = roles.label
    if label and not options.label:
        note(f"the column {quoted(label.name)} is taken as the label, and is not clustered on")
    return roles.features(), label.categories if label else None


def _agreement(result: dict[str, Any], classes: Coded | None) -> str:
    if not (classes and "adjusted_rand" in result):
        return ""
    said = f"Agreement with the label, as the adjusted Rand index: {result['adjusted_rand']:.4f}"
    if len(classes.values) > 30:
        return said
    members = (classes.codes[result["labels"] == n + 1] for n in range(result["k"]))
    counts = [[n, *classes._replace(codes=codes).counts()] for n, codes in enumerate(members, 1)]
    return f"{table(['cluster', *classes.values], counts)}\n{said}"
