import argparse
import io
import os
import re

import numpy as np
import pandas as pd


def to_frame(path):
    with open(path) as f:
        head, data = re.split(r"(?i)@data", f.read())
    options = [re.findall(r"[^,\s]+", group) for group in re.findall(r"\{(.*)\}", head)]
    df = pd.read_csv(io.StringIO(data), header=None, dtype=str, keep_default_na=False)
    return df.iloc[:, :-1], df.iloc[:, -1], options


class NB:
    def __init__(self, options):
        self.options = options
        self.labels = sorted(options[-1])

    def train(self, features, target):
        n_k = target.value_counts().reindex(self.labels, fill_value=0)
        self.prior = np.log(n_k + 1) - np.log(len(target) + len(self.labels))
        self.theta = {}
        for col in features:
            values = self.options[col]
            rows = [features[col][target == k].tolist() for k in self.labels]
            counts = pd.DataFrame({v: [r.count(v) for r in rows] for v in values}, self.labels)
            self.theta[col] = np.log((counts + 1).div(n_k + len(values), axis=0)).T

    def predictAll(self, features):
        total = np.tile(self.prior.to_numpy(), (len(features), 1))
        for col in features:
            total += self.theta[col].loc[features[col]].to_numpy()
        return pd.Series([self.labels[i] for i in total.argmax(axis=1)], name="predicted")

    def predict(self, x_new):
        return self.predictAll(pd.DataFrame([x_new]))[0]


parser = argparse.ArgumentParser(description="Naive Bayes with pandas")
parser.add_argument("dataset")
dataset = parser.parse_args().dataset
try:
    X_train, y_train, options = to_frame(f"./input/{dataset}_train.arff")
    X_test, y_test, _ = to_frame(f"./input/{dataset}_test.arff")
except FileNotFoundError as e:
    parser.error(str(e))
model = NB(options)
model.train(X_train, y_train)
y_hat = model.predictAll(X_test)
print("Accuracy:", (y_hat == y_test).mean())
print(pd.crosstab(y_test.rename("actual"), y_hat))
os.makedirs("./outputNB", exist_ok=True)
y_hat.to_csv(f"./outputNB/{dataset}.labels", index=False, header=False)
