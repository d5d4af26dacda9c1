"""The forms that messages, labels and tables take in students' naive_bayes.py."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mllabs.grading.checks.base import Case, Freedoms, Way, numbers
from mllabs.grading.programs.literals import Code, literal
from mllabs.support.arrays import Array, Floats, Ints

# No tokenizer drops or shortens these.
WORDS = ["cash", "friend", "gift", "lunch", "school", "ticket", "winner", "work"]
LABELS = ("ham", "spam"), (0, 1)
HAM, SPAM = ("ham", "0", "0.0", "False"), ("spam", "1", "1.0", "True")
MESSAGES = "text", "tokens", "counts"
JOINS = None, 1, -1, "a frame"  # or pairs, with the label first or last
FORMS: Freedoms = {"table": ["by class", "by word", "rows", "a matrix"], "logs": [False, True]}


def messages_of(X: Ints, form: str, *more: str) -> Any:
    tokens = [[*np.repeat(WORDS[: X.shape[1]], row).tolist(), *more] for row in X]
    return {"text": [" ".join(row) for row in tokens], "tokens": tokens, "counts": X}[form]


def labels_of(case: Case, way: Way, name: str = "y") -> Any:
    return way["container"](np.array(way["labels"])[case[name]].tolist())


def examples_of(case: Case, way: Way, text: str) -> dict[str, Any]:
    """Messages and labels, apart or in one table. The function's `text` names any columns."""
    X = case.get("X", np.ones((len(case["y"]), 1), int))
    messages, labels = messages_of(X, way.get("messages", "text")), labels_of(case, way)
    if way["joined"] == "a frame":
        patterns = "label|class|category|target|v1", "message|text|sms|mail|msg|v2"
        found = (re.search(rf"""(?i)['"](\w*(?:{each})\w*)['"]""", text) for each in patterns)
        names = [
            match[1] if match else usual
            for match, usual in zip(found, ("label", "message"), strict=True)
        ]
        columns = dict(zip(names, (list(labels), list(messages)), strict=True))
        return {"data": Code(f"__import__('pandas').DataFrame({literal(columns)})")}
    if way["joined"]:
        return {"data": [pair[:: way["joined"]] for pair in zip(labels, messages, strict=True)]}
    return {"messages": messages, "labels": labels}


def by_class(mapping: dict[Any, Any], way: Way) -> list[Any]:
    """Its keys are the labels given, or the classes' names."""
    return [
        mapping.get(label, mapping.get(name))
        for label, name in zip(way["labels"], LABELS[0], strict=True)
    ]


def table_of(theta: Floats, way: Way) -> Any:
    rows, words = dict(zip(way["labels"], theta, strict=True)), WORDS[: theta.shape[1]]
    return {
        "by class": {k: dict(zip(words, row, strict=True)) for k, row in rows.items()},
        "by word": {word: {k: row[w] for k, row in rows.items()} for w, word in enumerate(words)},
        "rows": rows,
        "a matrix": theta,
    }[way["table"]]


def read_tables(given: Any, way: Way, words: list[str]) -> Iterator[tuple[Array, bool]]:
    """Each reading of a result as (2, V), with NaN for a missing entry, and whether the result
    has room for a default that stands for those."""

    def row(entries: Any) -> Any:
        if not isinstance(entries, dict):
            return entries
        return [entries.get(word, entries.get(w)) for w, word in enumerate(words)]

    def has_default(entries: Any) -> bool:
        return isinstance(entries, dict) and not set(entries) <= {*words, *range(len(words))}

    if isinstance(given, tuple) and given:
        yield from ((found, True) for found, _ in read_tables(given[0], way, words))
        yield from (
            (numbers(list(map(row, pair))), len(given) > 2) for pair in (given[:2], given[1::-1])
        )
    elif isinstance(given, dict):
        rows = by_class(given, way)
        yield numbers(list(map(row, rows))), all(map(has_default, rows))
        yield (
            numbers([by_class(e, way) if isinstance(e, dict) else e for e in row(given)]).T,
            False,
        )
        yield (
            numbers([[given.get((w, k), given.get((k, w))) for w in words] for k in way["labels"]]),
            False,
        )
    else:
        yield from ((found, False) for found in (numbers(given), numbers(given).T))
