import math

import numpy as np


class Tally:
    """What one class's training emails add up to."""

    def __init__(self, vocab_size):
        self.emails = 0
        self.words = np.zeros(vocab_size)

    def add(self, email):
        self.emails += 1
        for word_id, count in email:
            self.words[word_id] += count

    def distribution(self, pseudo):
        padded = self.words + pseudo
        return padded / padded.sum()


def log_joint(email, prior, probs):
    pairs = [(prior, 1)] + [(probs[word_id], count) for word_id, count in email]
    return math.fsum(count * (math.log(p) if p else -1e50) for p, count in pairs)
