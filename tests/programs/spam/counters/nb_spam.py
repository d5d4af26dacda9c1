import json
import sys
from collections import Counter
from math import log

import numpy as np

HAM, SPAM = 0, 1


def load_docs(path_x, path_y):
    emails = [[]]
    with open(path_x) as lines:
        for fields in map(str.split, lines):
            if fields == ["#"]:
                emails.append([])
            elif len(fields) == 2:
                emails[-1].append((int(fields[0]), int(fields[1])))
    with open(path_y) as lines:
        tags = [int(line.split()[-1]) for line in lines]
    return emails[: len(tags)], tags


def estimate(emails, tags, n_words, n_tags, extra):
    bags = {tag: Counter() for tag in range(n_tags)}
    for email, tag in zip(emails, tags, strict=True):
        bags[tag].update(dict(email))
    rows = []
    for tag, bag in bags.items():
        size = sum(bag.values()) + extra * n_words
        print("class", tag, "has", len(bag), "distinct words")
        rows.append([(bag[w] + extra) / size for w in range(n_words)])
    sizes = Counter(tags)
    return np.array([[sizes[tag] / len(tags)] for tag in bags]), np.array(rows)


def nb_train(emails, tags, n_words, n_tags):
    return estimate(emails, tags, n_words, n_tags, 0)


def nb_train_smoothing(emails, tags, n_words, n_tags, smoothing):
    return estimate(emails, tags, n_words, n_tags, smoothing)


def nb_predict(emails, priors, word_probs):
    known = set(np.flatnonzero(word_probs.sum(axis=0)).tolist())

    def score(email, tag):
        # Zeros are counted and multiplied once at the end.
        factors = [(priors[tag, 0], 1)] + [(word_probs[tag, w], n) for w, n in email if w in known]
        zeros = sum(n for p, n in factors if p == 0)
        return sum(n * log(p) for p, n in factors if p > 0) - 1e50 * zeros

    return [HAM if score(e, HAM) > score(e, SPAM) else SPAM for e in emails]


where = sys.argv[1] if len(sys.argv) > 1 else "enron"
with open(where + "/ind_to_vocab.txt", "rb") as source:
    vocab_size = len(list(source))
data = {}
for part in ["train", "val", "sampled_test"]:
    data[part] = load_docs(f"{where}/{part}_features.txt", f"{where}/{part}_labels.txt")
fitted = nb_train(*data["train"], vocab_size, 2)
accuracy = [np.equal(nb_predict(x, *fitted), y).mean() * 100 for x, y in data.values()]
with open("nb1.json", "w") as target:
    json.dump(accuracy, target)
