"""One derivative, found in two ways."""

import autograd.numpy as anp
from autograd import grad


def wave(x):
    return anp.exp(anp.square(x)) * anp.sin(x)


def bump(x):
    return anp.log(1 + x) / (1 + anp.square(x))


def f(x: float) -> float:
    return wave(x) + bump(x)


def df_manual(x: float) -> float:
    d_wave = 2 * x * wave(x) + anp.exp(x * x) * anp.cos(x)
    d_bump = (1 / (1 + x) - 2 * x * bump(x)) / (1 + x * x)
    return float(d_wave + d_bump)


def df_autograd(x: float) -> float:
    return float(grad(f)(float(x)))
