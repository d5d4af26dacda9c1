import os
import sys

import numpy as np
from LogisticRegression import LogisticRegression


def readCSV(path):
    data = np.loadtxt(path, delimiter=",", ndmin=2)
    return data[:, :-1], (data[:, -1] == 1).astype(int)


def main():
    try:
        dataset, alpha = sys.argv[1], float(sys.argv[2])
        if len(sys.argv) > 3 or alpha <= 0:
            raise ValueError("bad arguments")
        X, y = readCSV(f"input/{dataset}_train.csv")
        X_test, y_test = readCSV(f"input/{dataset}_test.csv")
    except (IndexError, ValueError, OSError) as error:
        sys.exit(f"Error, {error}\nUsage: python3 run_LR.py dataset alpha")
    model = LogisticRegression(alpha)
    model.train(X, y)
    predictions = np.array([model.predict(x) for x in X_test])
    print(f"Accuracy: {np.mean(predictions == y_test):f}")
    print(np.bincount(2 * y_test + predictions, minlength=4).reshape(2, 2))
    os.makedirs("outputLR", exist_ok=True)
    np.savetxt(f"outputLR/{dataset}.labels", predictions, fmt="%d")


if __name__ == "__main__":
    main()
