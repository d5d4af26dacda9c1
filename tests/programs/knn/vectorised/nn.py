import numpy as np
from scipy.io import loadmat


def nn(X, Y, test):
    X = X.astype(float)
    test = test.astype(float)
    # a test row's own length is the same for all candidates, so I leave it out
    scores = np.sum(X * X, axis=1) - 2 * test.dot(X.T)
    return Y[np.argmin(scores, axis=1)]


if __name__ == "__main__":
    ocr = loadmat("ocr.mat")
    for n in [1000, 2000, 4000, 8000]:
        errors = []
        for _ in range(10):
            rows = np.random.choice(len(ocr["data"]), n, replace=False)
            preds = nn(ocr["data"][rows], ocr["labels"][rows], ocr["testdata"])
            errors.append(np.mean(preds != ocr["testlabels"]))
        print(n, np.mean(errors), np.std(errors))
