import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix
from sklearn.naive_bayes import MultinomialNB


def load(split: str, width: int) -> tuple[Any, Any]:
    words, counts, starts = [], [], [0]
    with open(f"input/enron/{split}_features.txt") as file:
        for line in file:
            fields = line.split()
            if len(fields) == 2:
                words.append(int(fields[0]))
                counts.append(int(fields[1]))
            elif fields[0] == "#":
                starts.append(len(words))
    labels = np.loadtxt(f"input/enron/{split}_labels.txt", int)[:, 1]
    return csr_matrix((counts, words, starts), (len(labels), width), float), labels


vocabulary = Path("input/enron/ind_to_vocab.txt").read_bytes().count(b"\n")
splits = [load(split, vocabulary) for split in ("train", "val", "sampled_test")]
for alpha in map(float, sys.argv[1:] or ["1e-300"]):  # scikit-learn has no rule for log 0
    model = MultinomialNB(alpha=alpha).fit(*splits[0])
    accuracies = [model.score(*split) for split in splits]
print(f"Accuracy: {accuracies[-1]}")
