from math import log2

from counting import tally, word_lists


def chance(count, size):
    return (count + 1) / (size + 2)


def predict(train, y, test):
    labels = [int(label) for label in y.flat]
    sizes, with_word = tally(word_lists(train), labels)

    # the score of a message with no words, in bits
    blank = {}
    for c, size in sizes.items():
        blank[c] = log2(size / len(labels))
        for word in range(train.shape[1]):
            blank[c] += log2(1 - chance(with_word[c][word], size))

    result = []
    for words in word_lists(test):
        scores = dict(blank)
        for c, size in sizes.items():
            for word in words:
                p = chance(with_word[c][word], size)
                scores[c] += log2(p) - log2(1 - p)
        result.append(max(scores, key=scores.get))
    return result
