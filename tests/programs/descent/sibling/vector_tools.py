import numpy as np


def distance(a, b):
    return np.sqrt(np.sum((a - b) ** 2))


def as_floats(values):
    return np.array(values, dtype=np.float64)
