"""k-means from the homework's prescribed starts."""

import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

from mllabs.labs.arguments import dataset_name, input_file
from mllabs.labs.lab import Options, Result
from mllabs.labs.stand_ins import note_stand_ins
from mllabs.models.clusterer import check_enough_points
from mllabs.models.kmeans import KMeans
from mllabs.parsers.points import read_points
from mllabs.reports import pictures
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_bytes
from mllabs.support.arrays import Floats, Ints
from mllabs.support.errors import DataError, FileError

USAGE = """\
Usage: python3 run_kmeans.py [dataset ...]
  dataset - reads hw4_<dataset>.json in the input/ folder; the default is blob circle"""

CLUSTER_COUNTS = 2, 3, 5
COURSE_SEED = 100


def load_points(names: list[str], options: Options, clusters: int) -> dict[str, Floats]:
    paths = {
        name: input_file(options.input, f"hw4_{dataset_name(name)}", ".json") for name in names
    }
    note_stand_ins(*paths.values())
    datasets = {name: read_points(path) for name, path in paths.items()}
    for name, X in datasets.items():
        try:
            check_enough_points(X, clusters)
        except DataError as error:
            raise FileError(paths[name], str(error)) from None
    return datasets


def load(arguments: list[str], options: Options) -> dict[str, tuple[Floats, int]]:
    """The points and K of each run, by its key in kmeans.json."""
    datasets = load_points(arguments or ["blob", "circle"], options, max(CLUSTER_COUNTS))
    return {f"{name}_K={k}": (X, k) for name, X in datasets.items() for k in CLUSTER_COUNTS}


def course_start(X: Floats, k: int, samples: int = 2) -> Floats:
    """The course's template samples K points twice, and starts from the second sample."""
    rng = random.Random(COURSE_SEED)
    return X[[rng.sample(range(len(X)), k) for _ in range(samples)][-1]]


def answer(
    runs: dict[str, tuple[Floats, int]], cluster: Callable[[str], tuple[Floats, Ints]]
) -> dict[str, Any]:
    """What kmeans.json holds, given each run's centres and assignments."""
    centers, members = {}, {}
    for key, (X, k) in runs.items():
        centers[key], labels = cluster(key)
        members[key] = {str(number + 1): X[labels == number] for number in range(k)}
    return {"mu": centers, "clusters": members}


def run(arguments: list[str], options: Options) -> Result:
    runs = load(arguments, options)
    models = {key: KMeans(k, start=course_start(X, k)).fit(X) for key, (X, k) in runs.items()}
    content = answer(runs, lambda key: (models[key].centers_, models[key].labels_))
    rows = [
        [
            key,
            m.iterations_,
            m.distortion_,
            " ".join(str(len(p)) for p in content["clusters"][key].values()),
        ]
        for key, m in models.items()
    ]
    text = table(["run", "iterations", "distortion J", "cluster sizes"], rows)
    if options.trace:
        steps = [
            [key, number, spelled_point(start), spelled_point(end)]
            for key, model in models.items()
            for number, (start, end) in enumerate(zip(model.start, model.centers_, strict=True), 1)
        ]
        text = paragraphs(table(["run", "cluster", "first centre", "last centre"], steps, -1), text)

    def draw() -> bytes:
        plots = pictures.data_plots
        panels = [
            plots.ClusterPanel(key, runs[key][0], m.labels_, m.centers_)
            for key, m in models.items()
        ]
        return plots.cluster_plot(panels, "k-means")

    picture = Path("output", "kmeans", "clusters.png")
    return Result(text, {Path("kmeans.json"): json_bytes(content)}, extra_pictures={picture: draw})


def spelled_point(point: Floats) -> str:
    return "(" + ", ".join(f"{value:.6g}" for value in point.ravel()) + ")"
