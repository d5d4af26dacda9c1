"""A Gaussian mixture from the homework's five prescribed starts."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.labs.arguments import check_count
from mllabs.labs.kmeans import load_points, spelled_point
from mllabs.labs.lab import Options, Result
from mllabs.models.em import Components
from mllabs.models.mixture import GaussianMixture
from mllabs.reports import pictures
from mllabs.reports.console import paragraphs, table
from mllabs.reports.files import json_bytes
from mllabs.support.arrays import Floats

USAGE = """\
Usage: python3 run_gmm.py [dataset]
  dataset - reads hw4_<dataset>.json in the input/ folder; the default is blob"""

COMPONENTS = 3
SEEDS = range(5)
ITERATIONS = 100


def load(arguments: list[str], options: Options) -> Floats:
    check_count(arguments, 0, 1)
    (X,) = load_points(arguments or ["blob"], options, COMPONENTS).values()
    return X


def course_start(seed: int, k: int, width: int) -> Components:
    """Equal weights. Each component draws its mean, then an A for the covariance A Aᵀ."""
    rng = np.random.RandomState(seed)
    draws = [(rng.normal(0, 0.5, width), rng.normal(0, 0.5, (width, width))) for _ in range(k)]
    means, roots = (np.array(part) for part in zip(*draws, strict=True))
    return Components(np.full(k, 1 / k), means, roots @ roots.swapaxes(1, 2))


def course_fit(X: Floats, k: int, seed: int) -> GaussianMixture:
    start = course_start(seed, k, X.shape[1])
    return GaussianMixture(k, max_iterations=ITERATIONS, tolerance=None, start=start).fit(X)


def answer(fits: Sequence[tuple[Floats, Floats]]) -> dict[str, Any]:
    """What gmm.json holds, given each seed's means and covariances."""
    return {
        "mu": {str(seed): means for seed, (means, _) in enumerate(fits)},
        "cov": {str(seed): cov.reshape(len(cov), -1) for seed, (_, cov) in enumerate(fits)},
    }


def run(arguments: list[str], options: Options) -> Result:
    X = load(arguments, options)
    models = [course_fit(X, COMPONENTS, seed) for seed in SEEDS]
    rows = [
        [seed, m.log_likelihood_, " ".join(f"{w:.3f}" for w in m.weights_)]
        for seed, m in enumerate(models)
    ]
    text = table(["seed", "mean log-likelihood", "weights"], rows)
    if options.trace:
        steps = [
            [
                seed,
                k + 1,
                *(spelled_point(part[k]) for part in (*m.start[1:3], m.means_, m.covariances_)),
            ]
            for seed, m in enumerate(models)
            for k in range(COMPONENTS)
        ]
        header = [
            "seed",
            "component",
            "first mean",
            "first covariance",
            "last mean",
            "last covariance",
        ]
        text = paragraphs(table(header, steps, -1), text)

    def draw() -> bytes:
        plots = pictures.data_plots
        panels = [
            plots.ClusterPanel(
                f"seed {seed}: log-likelihood {m.log_likelihood_:.3f}",
                X,
                m.labels_,
                m.means_,
                m.covariances_,
            )
            for seed, m in enumerate(models)
        ]
        return plots.cluster_plot(panels, "Gaussian mixtures")

    content = answer([(model.means_, model.covariances_) for model in models])
    picture = Path("output", "gmm", "ellipses.png")
    return Result(text, {Path("gmm.json"): json_bytes(content)}, extra_pictures={picture: draw})
