"""Principal components, for pictures of data with many columns."""

import numpy as np

from mllabs.support.arrays import Floats

COMPONENTS = "first principal component", "second principal component"


def principal_axes(X: Floats, count: int) -> Floats:
    """(d, count): the directions of greatest variance, each with its largest entry positive."""
    sample = X[:: max(len(X) // 5000, 1)]
    axes = np.linalg.svd(sample - sample.mean(axis=0), full_matrices=False)[2][:count]
    signs = np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])
    return np.asarray(np.pad(axes.T * signs, [(0, 0), (0, count - len(axes))]))
