"""Counts kept in dictionaries, as most words are missing from most messages."""

from collections import Counter, defaultdict


def word_lists(matrix):
    lists = [[] for _ in range(matrix.shape[0])]
    for row, word in zip(*matrix.nonzero(), strict=True):
        lists[row].append(int(word))
    return lists


def tally(messages, labels):
    with_word = defaultdict(Counter)
    for words, label in zip(messages, labels, strict=True):
        with_word[label].update(words)
    return Counter(labels), with_word
