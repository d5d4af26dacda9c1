"""The descent primer's functions. autograd's numpy lets `grad` differentiate them."""

from typing import Any

import autograd.numpy as np
from autograd import elementwise_grad


def f(x: Any) -> Any:
    """exp(x²) sin x + ln(x + 1) / (x² + 1)"""
    return np.exp(x**2) * np.sin(x) + np.log(x + 1) / (x**2 + 1)


def df_manual(x: Any) -> Any:
    """The product rule on the first term and the quotient rule on the second.

    >>> float(df_manual(0.0))
    2.0
    """
    product = np.exp(x**2) * (2 * x * np.sin(x) + np.cos(x))
    quotient = ((x**2 + 1) / (x + 1) - 2 * x * np.log(x + 1)) / (x**2 + 1) ** 2
    return product + quotient


def df_autograd(x: Any) -> Any:
    return elementwise_grad(f)(np.array(x, float))


def diy_function(w: Any) -> Any:
    """A bowl with ripples, and so with several minima: Σ log cosh w + cos 3w."""
    return np.sum(np.log(np.cosh(w)) + np.cos(3 * w))
