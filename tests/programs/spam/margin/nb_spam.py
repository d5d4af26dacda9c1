# Keeps one number per email: the spam score minus the ham score.
import json
import sys

import numpy as np

VERBOSE = True


def load_docs(fx, fy):
    with open(fx) as f:
        texts = [t.split()[1:] for t in f.read().split("#") if t.strip()]
    xs = [[(int(t[i]), int(t[i + 1])) for i in range(0, len(t), 2)] for t in texts]
    with open(fy) as f:
        return xs, [int(row.split()[1]) for row in f]


def word_counts(xs, ys, d, k):
    m = np.zeros([k, d])
    for c in range(k):
        for x in [xs[i] for i in range(len(ys)) if ys[i] == c]:
            m[c, [t[0] for t in x]] += [t[1] for t in x]
    return m


def nb_train(xs, ys, d, k):
    m = word_counts(xs, ys, d, k)
    py = np.array([[np.mean(np.array(ys) == c)] for c in range(k)])
    return py, (m.T / np.sum(m, 1)).T


def nb_train_smoothing(xs, ys, d, k, alpha):
    py = nb_train(xs, ys, d, k)[0]
    m = word_counts(xs, ys, d, k)
    bottom = np.sum(m, 1).reshape(k, 1) + d * alpha
    return py, (m + alpha) / bottom


def nb_predict(xs, py, pxy):
    with np.errstate(divide="ignore"):
        lp = np.maximum(np.log(py), -1e50)
        lw = np.maximum(np.log(pxy), -1e50)
    # An unseen word has -1e50 on both sides, so its weight is exactly 0.
    weight = lw[1] - lw[0]
    out = np.ones(len(xs), dtype=int)
    for i, x in enumerate(xs):
        margin = lp[1, 0] - lp[0, 0] + np.dot([weight[t[0]] for t in x], [t[1] for t in x])
        if margin < 0:
            out[i] = 0
    if VERBOSE:
        print("flagged", out.sum(), "of", len(out))
    return out.tolist()


path = sys.argv[1]
train = load_docs(path + "/train_features.txt", path + "/train_labels.txt")
val = load_docs(path + "/val_features.txt", path + "/val_labels.txt")
test = load_docs(path + "/sampled_test_features.txt", path + "/sampled_test_labels.txt")
with open(path + "/ind_to_vocab.txt", "rb") as f:
    py, pxy = nb_train(train[0], train[1], len(f.readlines()), 2)
acc = [100 * np.mean(np.array(nb_predict(s[0], py, pxy)) == s[1]) for s in (train, val, test)]
with open("nb1.json", "w") as f:
    json.dump(acc, f)
