import matplotlib.pyplot as plt
import numpy as np
from scipy.io import loadmat

BATCH = 16
SIZES = [1000, 2000, 4000, 8000]


def squared_lengths(rows):
    return np.einsum("ij,ij->i", rows, rows)


def predict_labels(A, y, B):
    A, B = np.float64(A), np.float64(B)
    lengths = squared_lengths(A)
    out = np.zeros(B.shape[0], dtype=int)
    for start in range(0, B.shape[0], BATCH):
        block = B[start : start + BATCH]
        table = lengths[:, None] - 2 * (A @ block.T) + squared_lengths(block)[None, :]
        out[start : start + BATCH] = y.flatten()[table.argmin(axis=0)]
    return out


ocr = loadmat("ocr.mat")
rates = np.zeros((len(SIZES), 10))
for i, size in enumerate(SIZES):
    for trial in range(10):
        chosen = np.random.permutation(len(ocr["data"]))[:size]
        found = predict_labels(ocr["data"][chosen], ocr["labels"][chosen], ocr["testdata"])
        rates[i, trial] = np.mean(found != ocr["testlabels"].flatten())
plt.errorbar(SIZES, rates.mean(axis=1), yerr=rates.std(axis=1))
plt.xlabel("training images")
plt.ylabel("test error")
plt.savefig("curve.png")
