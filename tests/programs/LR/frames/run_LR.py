import argparse
import os

import numpy as np
import pandas as pd
from scipy.special import expit, xlogy

SETTINGS = {"epochs": 200, "tolerance": 1e-5}


def get_data(path):
    df = pd.read_csv(path, header=None)
    target = df.pop(df.columns[-1]).clip(lower=0).astype(int)
    df["intercept"] = 1.0
    return df.to_numpy(dtype=float), target.to_numpy()


class LogReg:
    def __init__(self, eta):
        self.eta = eta
        self.rng = np.random.default_rng()

    def train(self, features, target):
        n, p = features.shape
        self.coef = np.zeros(p)
        last = None
        for _ in range(SETTINGS["epochs"]):
            for i in self.rng.permutation(n):
                gradient = (expit(features[i] @ self.coef) - target[i]) * features[i]
                self.coef -= self.eta * gradient
            z = features @ self.coef
            loss = -np.mean(xlogy(target, expit(z)) + xlogy(1 - target, expit(-z)))
            if last is not None and abs(loss - last) < SETTINGS["tolerance"]:
                break
            last = loss
        print("final mean loss", loss)

    def predict(self, features):
        return np.round(expit(features @ self.coef)).astype(int)


if __name__ == "__main__":
    cli = argparse.ArgumentParser()
    cli.add_argument("dataset")
    cli.add_argument("alpha", type=float)
    opts = cli.parse_args()
    files = [os.path.join("input", f"{opts.dataset}_{s}.csv") for s in ("train", "test")]
    if opts.alpha <= 0 or not all(os.path.isfile(f) for f in files):
        cli.error("needs a positive alpha and both input files")
    model = LogReg(opts.alpha)
    model.train(*get_data(files[0]))
    test_x, test_y = get_data(files[1])
    result = pd.Series(model.predict(test_x), name="prediction")
    print("Accuracy:", (result == test_y).mean())
    print(pd.crosstab(test_y, result, rownames=["actual"]))
    os.makedirs("outputLR", exist_ok=True)
    result.to_csv(f"outputLR/{opts.dataset}.labels", header=False, index=False)
