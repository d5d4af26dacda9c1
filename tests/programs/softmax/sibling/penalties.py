"""Each penalty gives its value and its gradient. The first row is the bias, which is left free."""

import numpy as np


def weights_only(theta):
    return np.vstack([np.zeros(theta.shape[1]), theta[1:]])


def lasso(theta):
    w = weights_only(theta)
    return np.abs(w).sum(), np.sign(w)


def ridge(theta):
    w = weights_only(theta)
    return 0.5 * (w * w).sum(), w


PENALTIES = {None: lambda theta: (0.0, 0.0), "l1": lasso, "l2": ridge}
