import sys
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.naive_bayes import MultinomialNB


def load(split: str, width: int) -> tuple[Any, Any]:
    """Each document is its number, pairs of a word and a count, and a #, which is read as -1."""
    text = Path(f"input/enron/{split}_features.txt").read_bytes().replace(b"#", b"-1")
    numbers = np.fromstring(text, np.int32, sep=" ")
    ends = np.flatnonzero(numbers == -1)
    pairs = np.delete(numbers, np.concatenate([[0], ends, ends[:-1] + 1])).reshape(-1, 2)
    starts = np.append(0, (ends + 1) // 2 - np.arange(1, len(ends) + 1))
    labels = np.loadtxt(f"input/enron/{split}_labels.txt", int)[:, 1]
    return csr_array((pairs[:, 1], pairs[:, 0], starts), (len(labels), width), float), labels


vocabulary = Path("input/enron/ind_to_vocab.txt").read_bytes().count(b"\n")
splits = [load(split, vocabulary) for split in ("train", "val", "sampled_test")]
for alpha in map(float, sys.argv[1:] or ["1e-300"]):  # scikit-learn has no rule for log 0
    model = MultinomialNB(alpha=alpha).fit(*splits[0])
    accuracies = [model.score(*split) for split in splits]
print(f"Accuracy: {accuracies[-1]}")
