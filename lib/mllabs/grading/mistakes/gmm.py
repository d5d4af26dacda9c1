"""Usual mistakes in the Gaussian mixture lab."""

from collections.abc import Callable, Iterator

import numpy as np

from mllabs.grading.mistakes import JsonMistake, Mistake
from mllabs.labs import gmm
from mllabs.labs.lab import Options
from mllabs.models.mixture import Mixture, e_step, m_step
from mllabs.support.arrays import Floats


def _about_old_means(old: Mixture, new: Mixture) -> Mixture:
    shifts = new.means - old.means
    return new._replace(covariances=new.covariances + shifts[:, :, None] * shifts[:, None, :])


def _without_root(mixture: Mixture) -> Mixture:
    """Dividing the density by |Σ| in place of √|Σ| is the same as dividing the weight by √|Σ|."""
    roots = np.sqrt(np.linalg.det(mixture.covariances))
    return mixture._replace(weights=mixture.weights / roots)


def _means_first(seed: int, k: int, width: int) -> Mixture:
    rng = np.random.RandomState(seed)
    means, roots = rng.normal(0, 0.5, (k, width)), rng.normal(0, 0.5, (k, width, width))
    return Mixture(np.full(k, 1 / k), means, roots @ roots.swapaxes(1, 2), means[:, :0])


def mistakes(arguments: list[str], options: Options) -> Iterator[Mistake]:
    X = gmm.load(arguments, options)

    def variant(
        name: str,
        update: Callable[[Mixture, Mixture], Mixture] = lambda old, new: new,
        iterations: int = gmm.ITERATIONS,
        start: Callable[[int, int, int], Mixture] = gmm.course_start,
        scored: Callable[[Mixture], Mixture] = lambda mixture: mixture,
    ) -> JsonMistake:
        def fit(seed: int) -> tuple[Floats, Floats]:
            mixture = start(seed, gmm.COMPONENTS, X.shape[1])
            for _ in range(iterations):
                gamma, _ = e_step(X, scored(mixture))
                mixture = update(mixture, m_step(X, gamma))
            return mixture.means, mixture.covariances

        return JsonMistake(name, lambda: gmm.answer([fit(seed) for seed in gmm.SEEDS]))

    identity, name = np.eye(X.shape[1]), "the weights never updated, or left out of the E step"
    yield variant(name, lambda old, new: new._replace(weights=old.weights))
    name = "the covariances never updated"
    yield variant(name, lambda old, new: new._replace(covariances=old.covariances))
    yield variant("no square root on the determinant in the density", scored=_without_root)
    yield variant("covariances taken about the old means", _about_old_means)
    name = "diagonal covariances"
    yield variant(name, lambda _, new: new._replace(covariances=new.covariances * identity))
    yield variant("another start: all means drawn before the covariances", start=_means_first)
    for n in 1, 10, 50, gmm.ITERATIONS - 1, gmm.ITERATIONS + 1:
        yield variant(f"{n} EM iteration{'s' * (n > 1)}, not {gmm.ITERATIONS}", iterations=n)
