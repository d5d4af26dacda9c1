import sys

import arff
import numpy as np
from sklearn.naive_bayes import CategoricalNB

name = sys.argv[1]
with open(f"input/{name}_train.arff") as first, open(f"input/{name}_test.arff") as second:
    files = [arff.load(file, encode_nominal=True) for file in (first, second)]
training, test = (np.array(file["data"]) for file in files)
sizes = [len(values) for _, values in files[0]["attributes"][:-1]]
model = CategoricalNB(min_categories=sizes).fit(training[:, :-1], training[:, -1])
np.savetxt("peer.labels", predicted := model.predict(test[:, :-1]), "%d")
print(f"Accuracy: {np.mean(predicted == test[:, -1])}")
