import autograd.numpy as np
import matplotlib.pyplot as plt
from autograd import elementwise_grad, grad


def is_valid_matrix_multiplication(ms):
    return [m.shape[1] for m in ms[:-1]] == [m.shape[0] for m in ms[1:]]


def mean_squared_error(y, y_hat):
    return np.dot(y - y_hat, y - y_hat) / y.size


def looped_gradient_descent_step(w, g, a):
    return np.array([wi - a * gi for wi, gi in zip(w, g, strict=True)])


def vectorized_gradient_descent_step(w, g, a):
    return -a * g + w


def gradient_descent(f, initial_w, alpha=0.1, epsilon=1e-6, max_steps=1000):
    trail = [initial_w * 1.0]
    while len(trail) <= max_steps:
        trail.append(vectorized_gradient_descent_step(trail[-1], grad(f)(trail[-1]), alpha))
        if np.all(np.abs(trail[-1] - trail[-2]) < epsilon):
            break
    return trail[-1]


def diy_function(w):
    return np.sum(np.arctan(w**2) + np.cos(3 * w))


def f(x):
    return np.sin(x) * np.exp(np.power(x, 2)) + np.log1p(x) / (1 + np.power(x, 2))


def df_manual(x):
    u, du = np.log1p(x), 1 / (1 + x)
    v, dv = 1 + x**2, 2 * x
    return np.exp(x**2) * (np.cos(x) + dv * np.sin(x)) + (du * v - u * dv) / v**2


def df_autograd(x):
    return elementwise_grad(f)(x * 1.0)


for rate in (0.5, 0.01, 0.0001):
    print(rate, gradient_descent(diy_function, np.array([2.0]), rate))
grid = np.linspace(0.5, 5)
print("largest gap", np.max(np.abs(df_manual(grid) - df_autograd(grid))))
plt.plot(grid, f(grid), grid, df_manual(grid))
plt.gca().set(title="Function and slope", xlabel="x", ylabel="value")
plt.savefig("figures/slope.png")
plt.show()
