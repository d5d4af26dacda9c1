"""Comparing two label files as values."""

from collections import Counter
from functools import cached_property
from itertools import islice

import numpy as np

from mllabs.grading.verdicts import MATCHES, Comparison
from mllabs.reports.console import confusion_table
from mllabs.support.errors import printable, quoted
from mllabs.tables.spelling import PLAIN_NUMBER

SHOWN_ROWS = 5
SHOWN_LABELS = 20
SHOWN_STRANGERS = 3  # labels that the key does not have


class LabelFile:
    def __init__(self, text: str) -> None:
        self.text, self.length = text, text.count("\n") + 1

    @cached_property
    def labels(self) -> list[str]:
        return self.read(self.text.split("\n"))

    @cached_property
    def _apart(self) -> set[str]:
        """The numbers that it spells in several ways, such as the versions 3.1 and 3.10."""
        spellings = list({line.strip() for line in self.text.split("\n")})
        return {value for value, count in Counter(label_values(spellings)).items() if count > 1}

    def read(self, lines: list[str]) -> list[str]:
        """Labels as values, except that those which this file keeps apart stay as written."""
        pairs = zip(lines, label_values(lines), strict=True)
        return [line.strip() if value in self._apart else value for line, value in pairs]


def label_values(lines: list[str]) -> list[str]:
    """Without padding, and with one spelling for each number."""
    values = {line: line.strip() for line in set(lines)}
    for line, text in values.items():
        if PLAIN_NUMBER.fullmatch(text):  # numpy.savetxt writes 1 as 1.000000000000000000e+00
            is_exact = len(text) >= 16 and not any(mark in text for mark in ".eE")  # as ids are
            values[line] = text if is_exact else repr(float(text) + 0.0).removesuffix(".0")
    return [values[line] for line in lines]


def compare_labels(key: LabelFile, submitted: LabelFile, min_agreement: float) -> Comparison:
    labels = key.read(submitted.text.split("\n", key.length)[: key.length])
    pairs = Counter(zip(key.labels, labels, strict=False))
    agreeing = sum(count for (a, b), count in pairs.items() if a == b)
    share, rows = (
        agreeing / max(key.length, submitted.length),
        _first_differences(key.labels, labels),
    )
    if submitted.length != key.length:
        length = f"wrong length: {submitted.length} labels, where the key has {key.length}"
        first = rows[0] if rows else "the rows that both have agree"
        return Comparison(False, f"{length}\n{first}", length, share)
    if agreeing == key.length:
        return MATCHES
    agreement = discreet = f"{agreeing} of {key.length} labels agree ({share:.1%})"
    if len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}):
        renames = [f"{quoted(b, 20)} for {quoted(a, 20)}" for a, b in sorted(pairs) if a != b]
        listed, discreet = ", ".join(renames[:SHOWN_ROWS]), f"labels renamed; {agreement}"
        agreement = f"labels renamed: a consistent renaming, with {listed}; {agreement}"
    elif share >= min_agreement:
        return Comparison(True, enough := f"{agreement}, which is enough", enough, 1)
    if len(set(labels)) == 1:
        rows.insert(0, f"every label is {quoted(labels[0], 20)}, as many faults would give")
    heading = "The key's labels down, the submission's across:"
    return Comparison(
        False, "\n".join([agreement, *rows, heading, _confusion(pairs)]), discreet, share
    )


def _first_differences(key: list[str], submitted: list[str]) -> list[str]:
    pairs = enumerate(zip(key, submitted, strict=False), 1)
    wrong = islice(((n, a, b) for n, (a, b) in pairs if a != b), SHOWN_ROWS)
    return [f"row {n}: expected {quoted(a, 20)}, found {quoted(b, 20)}" for n, a, b in wrong]


def _confusion(pairs: Counter[tuple[str, str]]) -> str:
    expected = sorted({a for a, _ in pairs}, key=lambda label: (len(label), label))
    names = list(dict.fromkeys([*expected, *(b for (_, b), _ in pairs.most_common())]))
    room = min(len(expected) + SHOWN_STRANGERS, SHOWN_LABELS)
    position = {name: code for code, name in enumerate(names[:room])}
    shown = [printable(name[:12]) or "(blank)" for name in position]
    shown += ["(other)"] * (len(names) > room)
    counts = np.zeros((len(shown), len(shown)), int)
    for (a, b), count in pairs.items():
        counts[position.get(a, -1), position.get(b, -1)] += count
    return confusion_table(counts, shown, title="submission")
