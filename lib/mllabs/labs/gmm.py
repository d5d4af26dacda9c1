"""A Gaussian mixture from the homework's five prescribed starts."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from mllabs.estimators.mixture import GaussianMixture
from mllabs.labs.arguments import check_argument_count
from mllabs.labs.kmeans import load_points
from mllabs.labs.lab import Options, Result
from mllabs.labs.traces.clusters import MixtureTrace
from mllabs.models.mixture import Mixture
from mllabs.reports.console import table
from mllabs.reports.data_plots import ClusterPanel, cluster_plot
from mllabs.reports.files import json_bytes
from mllabs.support.arrays import Floats

USAGE = """\
Usage: python3 run_gmm.py [dataset]
  dataset - reads hw4_<dataset>.json in the input/ folder; the default is blob"""

COMPONENTS = 3
SEEDS = range(5)
ITERATIONS = 100


def load(arguments: list[str], options: Options) -> Floats:
    check_argument_count(arguments, 0, 1)
    (X,) = load_points(arguments or ["blob"], options, COMPONENTS).values()
    return X


def course_start(seed: int, k: int, width: int) -> Mixture:
    """Equal weights. Each component draws its mean, then an A for the covariance A Aᵀ."""
    rng = np.random.RandomState(seed)
    draws = [(rng.normal(0, 0.5, width), rng.normal(0, 0.5, (width, width))) for _ in range(k)]
    means, roots = (np.array(part) for part in zip(*draws, strict=True))
    return Mixture(np.full(k, 1 / k), means, roots @ roots.swapaxes(1, 2), means[:, :0])


def course_fit(X: Floats, k: int, seed: int) -> GaussianMixture:
    start = course_start(seed, k, X.shape[1])
    return GaussianMixture(k, max_iterations=ITERATIONS, tolerance=None, start=start).fit(X)


def answer(fits: Sequence[tuple[Floats, Floats]]) -> dict[str, Any]:
    """What gmm.json holds, given each seed's means and covariances."""
    means = {str(seed): mu for seed, (mu, _) in enumerate(fits)}
    covariances = {str(seed): cov.reshape(len(cov), -1) for seed, (_, cov) in enumerate(fits)}
    return {"mu": means, "cov": covariances}


def run(arguments: list[str], options: Options) -> Result:
    X = load(arguments, options)
    fits = [course_fit(X, COMPONENTS, seed).learned for seed in SEEDS]
    rows, panels = [], []
    for seed, fit in enumerate(fits):
        rows.append([seed, fit.log_likelihood, " ".join(f"{w:.3f}" for w in fit.weights)])
        title = f"seed {seed}: log-likelihood {fit.log_likelihood:.3f}"
        panels.append(ClusterPanel(title, X, fit.labels, fit.means, fit.covariances))
    text = table(["seed", "mean log-likelihood", "weights"], rows)
    trace = MixtureTrace(
        X, [course_start(seed, COMPONENTS, X.shape[1]) for seed in SEEDS], ITERATIONS
    )
    content = answer([(fit.means, fit.covariances) for fit in fits])
    draw = partial(cluster_plot, panels, "Gaussian mixtures")
    picture = Path("output", "gmm", "ellipses.png")
    return Result(
        text, {Path("gmm.json"): json_bytes(content)}, trace, extra_pictures={picture: draw}
    )
