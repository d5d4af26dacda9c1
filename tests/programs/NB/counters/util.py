import os
from collections import Counter

import arff


def read_arff(path):
    with open(path) as handle:
        content = arff.load(handle)
    # The library turns "?" into None, even where the header lists it as a value.
    rows = [[cell or "?" for cell in row] for row in content["data"]]
    domains = [domain for _, domain in content["attributes"]]
    return [row[:-1] for row in rows], [row[-1] for row in rows], domains


def report(truth, predicted, classes):
    cells = Counter(zip(truth, predicted, strict=True))
    print(f"Accuracy: {sum(cells[c, c] for c in classes) / len(truth):.2%}")
    for actual in classes:
        print(actual, *(f"{cells[actual, c]:4d}" for c in classes))


def save(name, predicted):
    os.makedirs("outputNB", exist_ok=True)
    with open(os.path.join("outputNB", name + ".labels"), "w") as handle:
        handle.write("\n".join(predicted))
