"""Usual mistakes in the SMS lab: those of the Enron lab, and a few of its own."""

from mllabs.grading.mistakes import mistake, spam

MISTAKES = [*spam.MISTAKES, mistake("the log posteriors normalised", normalized=True)]
CONFUSIONS = [
    mistake("the false positives and the false negatives swapped", transposed=True),
    mistake("ham taken as the positive class", ham_first=True),
]
