from collections import Counter

import numpy as np
from metric import all_pairs


def vote(labels):
    return Counter(labels).most_common(1)[0][0]


def nn(data, labels, testdata, k=1):
    labels = np.asarray(labels).ravel()
    order = np.argsort(all_pairs(testdata, data), axis=1)
    neighbours = order[:, :k]
    print("neighbours:", neighbours.shape)
    return np.array([vote(labels[row]) for row in neighbours], dtype=float)
