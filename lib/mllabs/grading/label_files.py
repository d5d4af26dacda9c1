"""Comparing two label files as values."""

from collections import Counter
from functools import cached_property

import numpy as np

from mllabs.parsers.spelling import PLAIN_NUMBER, match_key
from mllabs.reports.console import confusion_table
from mllabs.support.errors import printable, quoted

SHOWN_ROWS = 5
SHOWN_LABELS = 20


class LabelFile:
    def __init__(self, text: str) -> None:
        self.text, self.length = text, text.count("\n") + 1

    @cached_property
    def labels(self) -> list[str]:
        return label_values(self.text.split("\n"))


def label_values(lines: list[str]) -> list[str]:
    """Without padding, and with one spelling for each number."""
    values = {line: line.strip() for line in set(lines)}
    for line, text in values.items():
        if PLAIN_NUMBER.fullmatch(text):  # numpy.savetxt writes 1 as 1.000000000000000000e+00
            is_float = any(mark in text for mark in ".eE")
            values[line] = (repr(float(text) + 0.0) if is_float else match_key(text)).removesuffix(
                ".0"
            )
    return [values[line] for line in lines]


def compare_labels(key: LabelFile, submitted: LabelFile, min_agreement: float) -> tuple[bool, str]:
    """Whether the submission passes, and why."""
    if submitted.length != key.length:
        return False, f"wrong length: {submitted.length} labels, where the key has {key.length}"
    pairs = Counter(zip(key.labels, submitted.labels, strict=True))
    agreeing = sum(count for (a, b), count in pairs.items() if a == b)
    if agreeing == key.length:
        return True, "matches"
    agreement = f"{agreeing} of {key.length} labels agree ({agreeing / key.length:.1%})"
    if len(pairs) == len({a for a, _ in pairs}) == len({b for _, b in pairs}):
        renames = [f"{quoted(b, 20)} for {quoted(a, 20)}" for a, b in sorted(pairs) if a != b]
        listed = ", ".join(renames[:SHOWN_ROWS])
        agreement = f"labels renamed: a consistent renaming, with {listed}; {agreement}"
    elif agreeing / key.length >= min_agreement:
        return True, f"{agreement}, which is enough"
    differing = [
        (n, a, b)
        for n, (a, b) in enumerate(zip(key.labels, submitted.labels, strict=True), 1)
        if a != b
    ]
    rows = [
        f"row {n}: expected {quoted(a, 20)}, found {quoted(b, 20)}"
        for n, a, b in differing[:SHOWN_ROWS]
    ]
    return False, "\n".join(
        [agreement, *rows, "The key's labels down, the submission's across:", _confusion(pairs)]
    )


def _confusion(pairs: Counter[tuple[str, str]]) -> str:
    expected = sorted({a for a, _ in pairs}, key=lambda label: (len(label), label))
    names = list(dict.fromkeys([*expected, *(b for (_, b), _ in pairs.most_common())]))
    position = {name: code for code, name in enumerate(names[:SHOWN_LABELS])}
    shown = [printable(name[:12]) or "(blank)" for name in position] + ["(other)"] * (
        len(names) > SHOWN_LABELS
    )
    counts = np.zeros((len(shown), len(shown)), int)
    for (a, b), count in pairs.items():
        counts[position.get(a, -1), position.get(b, -1)] += count
    return confusion_table(counts, shown, title="submission")
