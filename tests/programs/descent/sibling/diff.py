from autograd import grad
from autograd.numpy import cos, exp, log, sin
from vector_tools import as_floats


def f(t):
    return exp(t**2) * sin(t) + log(t + 1) * (t**2 + 1) ** -1


def df_manual(t):
    q = t**2 + 1
    product_rule = exp(t**2) * cos(t) + 2 * t * exp(t**2) * sin(t)
    return product_rule + 1 / (t + 1) / q - log(t + 1) * 2 * t / q**2


slope_of_f = grad(f)


def df_autograd(t):
    return slope_of_f(as_floats(t))


for spot in (0.5, 1.5, 3.0):
    print(spot, df_manual(spot) - df_autograd(spot))
