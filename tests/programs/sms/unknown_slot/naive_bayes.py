"""Naive Bayes that keeps one extra vocabulary entry for words it has never met."""

import numpy as np
import pandas as pd
from text_tools import words_of

CLASSES = ("spam", "ham")
UNKNOWN = "<unk>"


def calculate_prior_probabilities(y) -> dict:
    y = np.asarray(y)
    return {c: float(np.mean(y == c)) for c in CLASSES}


def calculate_likelihood(texts, y, alpha: float = 1) -> dict:
    vocab = [*sorted({w for text in texts for w in words_of(text)}), UNKNOWN]
    column = {w: j for j, w in enumerate(vocab)}
    table = np.full((len(CLASSES), len(vocab)), float(alpha))
    for text, c in zip(texts, y, strict=True):
        for w in words_of(text):
            table[CLASSES.index(c), column[w]] += 1
    table /= table.sum(axis=1, keepdims=True)
    return {c: dict(zip(vocab, table[k], strict=True)) for k, c in enumerate(CLASSES)}


def predict(text: str, class_probs: dict, word_probs: dict) -> str:
    def log_posterior(c):
        probs = [word_probs[c].get(w, word_probs[c][UNKNOWN]) for w in words_of(text)]
        return np.log(class_probs[c]) + np.sum(np.log(probs))

    return max(CLASSES, key=log_posterior)


def compute_confusion_matrix(y_true, y_pred) -> np.ndarray:
    """Rows are the truth and columns the guess, with spam first."""
    matrix = np.zeros((2, 2), dtype=int)
    for actual, guess in zip(y_true, y_pred, strict=True):
        matrix[CLASSES.index(actual), CLASSES.index(guess)] += 1
    return matrix


if __name__ == "__main__":
    data = pd.read_csv("SMSSpamCollection.tsv", sep="\t", names=["y", "text"], quoting=3)
    train = data.sample(frac=0.8, random_state=1)
    test = data.drop(train.index)
    model = calculate_prior_probabilities(train.y), calculate_likelihood(train.text, train.y)
    print(compute_confusion_matrix(test.y, [predict(text, *model) for text in test.text]))
