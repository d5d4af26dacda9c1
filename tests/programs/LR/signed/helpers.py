import csv
import os


def read_examples(path):
    """Return the feature rows, and the labels as -1 or +1."""
    with open(path, newline="") as f:
        rows = [list(map(float, row)) for row in csv.reader(f) if row]
    return [row[:-1] for row in rows], [1 if row[-1] == 1 else -1 for row in rows]


def finish(dataset, signs, predicted):
    pairs = [(max(s, 0), p) for s, p in zip(signs, predicted, strict=True)]
    print(f"Accuracy: {sum(a == b for a, b in pairs)} of {len(pairs)}")
    for actual in range(2):
        print(f"{actual}| {pairs.count((actual, 0)):3} {pairs.count((actual, 1)):3}")
    os.makedirs("outputLR", exist_ok=True)
    with open(f"outputLR/{dataset}.labels", "w", newline="") as f:
        csv.writer(f).writerows([p] for p in predicted)
