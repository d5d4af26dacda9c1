import math

import autograd
import autograd.numpy as anp
import numpy as np


def is_valid_matrix_multiplication(mats):
    ok = True
    for i in range(len(mats) - 1):
        if mats[i].shape[1] != mats[i + 1].shape[0]:
            print("mismatch after matrix", i)
            ok = False
    return ok


def mean_squared_error(actual, guess):
    return np.sum(np.square(actual - guess)) / len(actual)


def looped_gradient_descent_step(weights, slopes, lr):
    result = np.zeros(len(weights))
    for i in range(len(weights)):
        result[i] = weights[i] - lr * slopes[i]
    return result


def vectorized_gradient_descent_step(weights, slopes, lr):
    return np.subtract(weights, np.multiply(lr, slopes))


def gradient_descent(func, start, lr, tolerance, limit):
    current = np.array(start, dtype=float)
    steps = 0
    moved = math.inf
    while steps < limit and moved > tolerance:
        before = current.copy()
        current -= lr * autograd.grad(func)(current)
        moved = 0
        for i in range(len(current)):
            moved += (current[i] - before[i]) ** 2
        moved = math.sqrt(moved)
        steps += 1
    print("took", steps, "steps")
    return current


def f(x):
    return anp.exp(x * x) * anp.sin(x) + anp.log(x + 1) / (x * x + 1)


def df_manual(x):
    term1 = 2 * x * math.exp(x * x) * math.sin(x)
    term2 = math.exp(x * x) * math.cos(x)
    term3 = 1 / ((x + 1) * (x * x + 1))
    term4 = 2 * x * math.log(x + 1) / (x * x + 1) ** 2
    return term1 + term2 + term3 - term4


def df_autograd(x):
    derivative = autograd.grad(f)
    return derivative(x * 1.0)


def diy_function(w):
    return anp.sum(anp.cosh(w))


if __name__ == "__main__":
    for point in [0.5, 1, 2]:
        print(point, df_manual(point), df_autograd(point))
