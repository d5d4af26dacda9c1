import json
import sys

import numpy as np

LOG_ZERO = -1e50


def load_docs(feature_file, label_file):
    with open(feature_file) as f:
        chunks = [np.array(c.split(), dtype=int) for c in f.read().split("#") if c.strip()]
    docs = [list(map(tuple, c[1:].reshape(-1, 2).tolist())) for c in chunks]
    return docs, np.loadtxt(label_file, dtype=int, ndmin=2)[:, 1].tolist()


def flatten(docs):
    """Three columns: document number, word, frequency."""
    triples = [(d, w, n) for d, doc in enumerate(docs) for w, n in doc]
    return np.array(triples, dtype=int).reshape(-1, 3).T


def nb_train_smoothing(docs, labels, V, C, a):
    labels = np.asarray(labels)
    owner, words, freqs = flatten(docs)
    table = np.full((C, V), a, dtype=float)
    np.add.at(table, (labels[owner], words), freqs)
    pi = np.bincount(labels, minlength=C) / labels.size
    return pi[:, None], table / table.sum(axis=1, keepdims=True)


def nb_train(docs, labels, V, C):
    return nb_train_smoothing(docs, labels, V, C, 0)


def safe_log(p):
    return np.log(p, out=np.full(p.shape, LOG_ZERO), where=p > 0)


def nb_predict(docs, pi, theta):
    log_theta = safe_log(theta)
    log_theta[:, ~theta.any(axis=0)] = 0
    owner, words, freqs = flatten(docs)
    scores = np.tile(safe_log(pi).T, (len(docs), 1))
    np.add.at(scores, owner, (log_theta[:, words] * freqs).T)
    return (scores[:, 1] >= scores[:, 0]).astype(int)


root, alphas = sys.argv[1], [float(a) for a in sys.argv[2:]]
with open(f"{root}/ind_to_vocab.txt", "rb") as vocab:
    n_words = sum(1 for _ in vocab)
splits = [
    load_docs(f"{root}/{s}_features.txt", f"{root}/{s}_labels.txt")
    for s in ("train", "val", "sampled_test")
]
results = []
for alpha in alphas or [0]:
    params = nb_train_smoothing(*splits[0], n_words, 2, alpha)
    results += [100 * np.mean(nb_predict(x, *params) == y) for x, y in splits]
with open("nb2.json" if alphas else "nb1.json", "w") as out:
    json.dump(results, out)
