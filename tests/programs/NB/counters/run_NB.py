import math
import random
import sys
from collections import Counter

import util

LAPLACE = 1


class Classifier:
    def __init__(self, domains):
        *self.domains, self.classes = domains

    def train(self, examples, labels):
        self.totals = Counter(labels)
        self.events = Counter()
        for example, label in zip(examples, labels, strict=True):
            self.events.update((label, j, value) for j, value in enumerate(example))

    def score(self, example, label):
        # The prior's denominator is the same for every class, so it is left out.
        terms = [self.totals[label] + LAPLACE]
        for j, value in enumerate(example):
            top = self.events[label, j, value] + LAPLACE
            terms.append(top / (self.totals[label] + LAPLACE * len(self.domains[j])))
        return sum(map(math.log2, terms))

    def predict(self, example):
        scores = {label: self.score(example, label) for label in self.classes}
        return random.choice([c for c in scores if scores[c] == max(scores.values())])


if __name__ == "__main__":
    try:
        (name,) = sys.argv[1:]
        train_x, train_y, domains = util.read_arff(f"input/{name}_train.arff")
        test_x, test_y, _ = util.read_arff(f"input/{name}_test.arff")
    except (ValueError, FileNotFoundError) as problem:
        sys.exit(f"Error, {problem}\nUsage: python3 run_NB.py dataset")
    classifier = Classifier(domains)
    classifier.train(train_x, train_y)
    answers = list(map(classifier.predict, test_x))
    util.report(test_y, answers, classifier.classes)
    util.save(name, answers)
