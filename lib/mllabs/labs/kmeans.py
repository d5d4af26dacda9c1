"""k-means from the homework's prescribed starts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from typing import Any

from mllabs.estimators.clusterer import check_enough_points
from mllabs.estimators.kmeans import KMeans
from mllabs.labs.arguments import dataset_name, input_file
from mllabs.labs.lab import Options, Result
from mllabs.labs.stand_ins import note_stand_ins
from mllabs.labs.traces.clusters import KMeansTrace
from mllabs.parsers.points import read_points
from mllabs.reports.console import table
from mllabs.reports.data_plots import ClusterPanel, cluster_plot
from mllabs.reports.files import json_bytes
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import DataError, FileError

USAGE = """\
Usage: python3 run_kmeans.py [dataset ...]
  dataset - reads hw4_<dataset>.json in the input/ folder; the default is blob circle"""

Runs = dict[str, tuple[Floats, int]]  # the points and K of each, by its key in kmeans.json
CLUSTER_COUNTS = 2, 3, 5
COURSE_SEED = 100


def load_points(names: list[str], options: Options, clusters: int) -> dict[str, Floats]:
    paths = {n: input_file(options.input, f"hw4_{dataset_name(n)}", ".json") for n in names}
    note_stand_ins(*paths.values())
    datasets = {name: read_points(path) for name, path in paths.items()}
    for name, X in datasets.items():
        try:
            check_enough_points(X, clusters)
        except DataError as error:
            raise FileError(paths[name], str(error)) from None
    return datasets


def load(arguments: list[str], options: Options) -> Runs:
    datasets = load_points(arguments or ["blob", "circle"], options, max(CLUSTER_COUNTS))
    return {f"{name}_K={k}": (X, k) for name, X in datasets.items() for k in CLUSTER_COUNTS}


def course_start(X: Floats, k: int, samples: int = 2, rng: Random | None = None) -> Floats:
    """The course's template samples K points twice, and starts from the second sample."""
    rng = rng or Random(COURSE_SEED)
    return X[[rng.sample(range(len(X)), k) for _ in range(samples)][-1]]


def answer(runs: Runs, cluster: Callable[[str], tuple[Floats, Ints]]) -> dict[str, Any]:
    """What kmeans.json holds, given each run's centres and assignments."""
    centers, members = {}, {}
    for key, (X, k) in runs.items():
        centers[key], labels = cluster(key)
        members[key] = {str(number + 1): X[labels == number] for number in range(k)}
    return {"mu": centers, "clusters": members}


def run(arguments: list[str], options: Options) -> Result:
    runs = load(arguments, options)
    starts = {key: course_start(X, k) for key, (X, k) in runs.items()}
    fits = {key: KMeans(k, start=starts[key]).fit(X).learned for key, (X, k) in runs.items()}
    content = answer(runs, lambda key: (fits[key].centers, fits[key].labels))
    sizes = {k: " ".join(str(len(p)) for p in c.values()) for k, c in content["clusters"].items()}
    rows = [[key, fit.iterations, fit.distortion, sizes[key]] for key, fit in fits.items()]
    text = table(["run", "iterations", "distortion J", "cluster sizes"], rows)
    trace = KMeansTrace({key: (X, starts[key]) for key, (X, _) in runs.items()})
    panels = [ClusterPanel(key, runs[key][0], fit.labels, fit.centers) for key, fit in fits.items()]
    draw = partial(cluster_plot, panels, "k-means")
    picture = Path("output", "kmeans", "clusters.png")
    return Result(
        text, {Path("kmeans.json"): json_bytes(content)}, trace, extra_pictures={picture: draw}
    )
