import autograd.numpy as np
from autograd import value_and_grad
from vector_tools import as_floats, distance

VERBOSE = True


def is_valid_matrix_multiplication(chain):
    if len(chain) < 2:
        return True
    first, *rest = chain
    return first.shape[-1] == len(rest[0]) and is_valid_matrix_multiplication(rest)


def mean_squared_error(labels, predictions):
    return np.average(np.power(as_floats(labels) - as_floats(predictions), 2))


def looped_gradient_descent_step(theta, gradient, learning_rate):
    updated = []
    for k, value in enumerate(theta):
        updated.append(value - learning_rate * gradient[k])
    return as_floats(updated)


def vectorized_gradient_descent_step(theta, gradient, learning_rate):
    updated = as_floats(theta)
    updated -= learning_rate * as_floats(gradient)
    return updated


def test_gradient_descent_step(num_trials=10, w_size=4):
    for _ in range(num_trials):
        args = np.random.rand(w_size), np.random.rand(w_size), 0.05
        mine = vectorized_gradient_descent_step(*args)
        assert np.allclose(mine, looped_gradient_descent_step(*args))


def gradient_descent(f, initial_w, alpha, epsilon, max_steps):
    theta = as_floats(initial_w)
    for step in range(1, max_steps + 1):
        height, slope = value_and_grad(f)(theta)
        if VERBOSE and step % 50 == 0:
            print(f"step {step}: f = {height}")
        previous, theta = theta, vectorized_gradient_descent_step(theta, slope, alpha)
        if distance(theta, previous) < epsilon:
            break
    return theta


def diy_function(theta):
    return np.sum(np.logaddexp(theta, -theta))


test_gradient_descent_step()
print("both steps agree")
