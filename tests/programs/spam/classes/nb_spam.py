import json
import sys

import numpy as np
from bayes import Tally, log_joint


def load_docs(features_path, labels_path):
    with open(features_path) as a, open(labels_path) as b:
        numbers = [list(map(int, t.split())) for t in a.read().split("#") if t.strip()]
        labels = list(map(int, b.read().split()[1::2]))
    return [list(zip(n[1::2], n[2::2], strict=True)) for n in numbers], labels


def nb_train(trainX, trainY, vocab_size, num_classes, alpha=0.0):
    tallies = [Tally(vocab_size) for _ in range(num_classes)]
    for index, email in enumerate(trainX):
        tallies[trainY[index]].add(email)
    class_prob = np.array([t.emails for t in tallies]).reshape(-1, 1) / len(trainX)
    return class_prob, np.vstack([t.distribution(alpha) for t in tallies])


def nb_train_smoothing(trainX, trainY, vocab_size, num_classes, alpha):
    return nb_train(trainX, trainY, vocab_size, num_classes, alpha=alpha)


def nb_predict(testX, class_prob, class_word_prob):
    seen = class_word_prob.max(axis=0) > 0
    answers = []
    for email in testX:
        kept = [pair for pair in email if seen[pair[0]]]
        ranked = [
            (log_joint(kept, class_prob[c, 0], class_word_prob[c]), c)
            for c in range(len(class_prob))
        ]
        answers.append(max(ranked)[1])  # equal scores fall to the higher class, spam
    return answers


if __name__ == "__main__":
    stems = [f"{sys.argv[1]}/{part}" for part in ("train", "val", "sampled_test")]
    sets = [load_docs(s + "_features.txt", s + "_labels.txt") for s in stems]
    with open(sys.argv[1] + "/ind_to_vocab.txt", "rb") as f:
        model = nb_train(*sets[0], len(f.readlines()), 2)
    with open("nb1.json", "w") as f:
        json.dump([100 * np.mean(np.equal(nb_predict(x, *model), y)) for x, y in sets], f)
