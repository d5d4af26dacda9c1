import autograd.numpy as np
from autograd import grad
from matplotlib import pyplot as plt


def f(x):
    return np.exp(x**2) * np.sin(x) + np.log(x + 1) / (x**2 + 1)


def df_manual(x):
    left = np.exp(x**2) * (2 * x * np.sin(x) + np.cos(x))
    right = ((x**2 + 1) / (x + 1) - 2 * x * np.log(x + 1)) / (x**2 + 1) ** 2
    return left + right


def df_autograd(x):
    return grad(f)(float(x))


def plot():
    xs = np.linspace(0.5, 5, 200)
    plt.plot(xs, f(xs), xs, df_manual(xs))
    plt.gca().set(title="f and its derivative", xlabel="x", ylabel="y")
    plt.show()


if __name__ == "__main__":
    plot()
