from itertools import pairwise
from timeit import timeit

import autograd.numpy as np
from autograd import grad


def is_valid_matrix_multiplication(matrices):
    return all(a.shape[1] == b.shape[0] for a, b in pairwise(matrices))


def mean_squared_error(y_true, y_pred):
    return np.mean((y_true - y_pred) ** 2)


def looped_gradient_descent_step(w, gradient, alpha):
    return np.array([w[i] - alpha * gradient[i] for i in range(len(w))])


def vectorized_gradient_descent_step(w, gradient, alpha):
    return w - alpha * gradient


def test_gradient_descent_step(num_trials, w_size):
    for w, g in np.random.randn(num_trials, 2, w_size):
        slow = looped_gradient_descent_step(w, g, 0.1)
        if not np.allclose(slow, vectorized_gradient_descent_step(w, g, 0.1)):
            return False
    return True


def compare_gradient_descent_speed(size=10000):
    w, g = np.random.randn(2, size)
    slow = timeit(lambda: looped_gradient_descent_step(w, g, 0.1), number=5)
    return slow / timeit(lambda: vectorized_gradient_descent_step(w, g, 0.1), number=5)


def gradient_descent(f, initial_w, alpha, epsilon, max_steps):
    df = grad(f)
    w = np.array(initial_w, dtype=float)
    for _ in range(max_steps):
        new_w = vectorized_gradient_descent_step(w, df(w), alpha)
        if np.linalg.norm(new_w - w) < epsilon:
            return new_w
        w = new_w
    return w


def diy_function(w):
    return np.sum(np.tanh(w) ** 2)


if __name__ == "__main__":
    print(test_gradient_descent_step(20, 5), compare_gradient_descent_speed())
    print(gradient_descent(diy_function, np.array([1.0, -0.5]), 0.1, 1e-6, 1000))
