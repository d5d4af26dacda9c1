"""Principal components, for pictures of data with many columns."""

import numpy as np

from mllabs.support.arrays import Floats, Matrix, dense, is_sparse

COMPONENTS = "first principal component", "second principal component"


def principal_axes(X: Matrix, count: int) -> Floats:
    """(d, count): the directions of greatest variance, each with its largest entry positive."""
    sample = X[:: max(X.shape[0] // 5000, 1)]
    if is_sparse(sample) and min(sample.shape) > 4 * count:
        axes = _sparse_axes(sample, count)
    else:
        axes = np.linalg.svd(dense(sample) - sample.mean(axis=0), full_matrices=False)[2][:count]
    signs = np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])
    return np.asarray(np.pad(axes.T * signs, [(0, 0), (0, count - len(axes))]))


def _sparse_axes(X: Matrix, count: int) -> Floats:
    """Of X less its mean, which is never formed."""
    from scipy.sparse.linalg import aslinearoperator as operator
    from scipy.sparse.linalg import svds

    mean = operator(np.ones((X.shape[0], 1))) @ operator(X.mean(axis=0)[None])
    _, sizes, axes = svds(operator(X) - mean, count, rng=0)
    return np.asarray(axes[np.argsort(-sizes)])
