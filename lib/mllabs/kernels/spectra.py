"""The eigenvalues and axes of covariance matrices, quickly where they rest on few points."""

import numpy as np

from mllabs.kernels.parallel import in_parallel
from mllabs.support.arrays import Floats

WIDE = 100  # columns


def spectra(covariances: Floats, least: float) -> tuple[Floats, Floats]:
    """np.linalg.eigh, in any order, and with 0 for variances far below `least`."""
    if covariances.shape[1] < WIDE:
        return np.linalg.eigh(covariances)
    variances, axes = np.zeros(covariances.shape[:2]), np.empty_like(covariances)

    def fill(k: int) -> None:
        if (factor := _low_rank_factor(covariances[k], least / 10)) is None:
            variances[k], axes[k] = np.linalg.eigh(covariances[k])
            return
        (axes[k], triangle), rank = np.linalg.qr(factor.T, mode="complete"), len(factor)
        variances[k, :rank], turn = np.linalg.eigh(triangle[:rank] @ triangle[:rank].T)
        axes[k, :, :rank] = axes[k, :, :rank] @ turn

    in_parallel(fill, range(len(covariances)))
    return variances, axes


def _low_rank_factor(covariance: Floats, least: float) -> Floats | None:
    """F with FᵀF = Σ, by Cholesky's steps with pivoting. None if Σ has over half of full rank."""
    factor, left = np.zeros((len(covariance) // 2, len(covariance))), covariance.diagonal().copy()
    for rank, row in enumerate(factor):
        if left[pivot := left.argmax()] <= least:
            return factor[:rank]
        row[:] = (covariance[pivot] - factor[:rank, pivot] @ factor[:rank]) / np.sqrt(left[pivot])
        left -= row**2
    return None
