import json
import math
import sys

import numpy as np


def load_docs(features, labels):
    with open(features) as f:
        blocks = [b.strip().split("\n")[1:] for b in f.read().split("#") if b.strip()]
    with open(labels) as f:
        Y = [int(line.split()[1]) for line in f]
    return [[tuple(map(int, line.split())) for line in b] for b in blocks], Y


def nb_train(X, Y, vocab_size, num_classes):
    class_prob = np.zeros((num_classes, 1))
    class_word_prob = np.zeros((num_classes, vocab_size))
    for i in range(len(X)):
        class_prob[Y[i]] += 1
        for word, freq in X[i]:
            class_word_prob[Y[i]][word] += freq
    for c in range(num_classes):
        class_word_prob[c] = class_word_prob[c] / sum(class_word_prob[c])
    return class_prob / len(X), class_word_prob


def nb_train_smoothing(X, Y, vocab_size, num_classes, alpha):
    prior = np.zeros((num_classes, 1))
    counts = np.zeros((num_classes, vocab_size))
    totals = [0] * num_classes
    for i in range(len(X)):
        prior[Y[i]] += 1
        for word, freq in X[i]:
            counts[Y[i]][word] += freq
            totals[Y[i]] += freq
    for c in range(num_classes):
        counts[c] = (counts[c] + alpha) / (totals[c] + alpha * vocab_size)
    return prior / len(Y), counts


def my_log(p):
    if p == 0:
        return -1e50
    return math.log(p)


def nb_predict(X, class_prob, class_word_prob):
    Ypred = []
    for doc in X:
        ham = my_log(class_prob[0][0])
        spam = my_log(class_prob[1][0])
        for word, freq in doc:
            if class_word_prob[0][word] == 0 and class_word_prob[1][word] == 0:
                continue
            ham += freq * my_log(class_word_prob[0][word])
            spam += freq * my_log(class_word_prob[1][word])
        Ypred.append(1 if spam >= ham else 0)
    return Ypred


folder = sys.argv[1]
with open(folder + "/ind_to_vocab.txt", "rb") as f:
    V = len(f.readlines())
parts = ["train", "val", "sampled_test"]
sets = [load_docs(f"{folder}/{p}_features.txt", f"{folder}/{p}_labels.txt") for p in parts]
model = nb_train(sets[0][0], sets[0][1], V, 2)
with open("nb1.json", "w") as f:
    json.dump([100 * np.mean(np.equal(nb_predict(X, *model), Y)) for X, Y in sets], f)
