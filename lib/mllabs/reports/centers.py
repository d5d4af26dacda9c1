"""What the rows of each cluster are like, in the file's own terms."""

from typing import Any

import numpy as np

from mllabs.features.inputs import Schema, read_parts
from mllabs.kernels.moments import moments_by_group
from mllabs.kernels.sums import count_values, sums_by_group
from mllabs.reports.console import paragraphs, table
from mllabs.support.arrays import Floats, Ints, with_values
from mllabs.tables.examples import Features

SHOWN_COLUMNS, SHOWN_WORDS = 12, 8


def centers_of(X: Features, schema: Schema, clusters: Ints, k: int) -> dict[str, Any]:
    """Each cluster's means, the commonest value of each category with its share, and the words
    that it uses most beyond the other rows. None stands where it has no value."""
    parts, sizes = read_parts(schema, X), np.bincount(clusters, minlength=k)
    kinds = "numeric", "categorical", "text"
    numeric, coded, texts = ([f for f in schema.fields if f.kind == kind] for kind in kinds)
    counts, means, _ = moments_by_group(parts.numbers, clusters, k)
    record = {"columns": [field.name for field in numeric], "sizes": sizes.tolist()}
    record["centers"] = np.where(counts == 0, None, means).tolist()  # type: ignore[call-overload]
    tallies = count_values(parts.codes, parts.sizes, clusters, k, None)
    found: dict[str, Any] = {
        field.name: [_commonest(row, field.values) for row in tally]
        for field, tally in zip(coded, tallies, strict=True)
    }
    words: list[list[str]] = []
    if parts.words is not None:
        vocabulary = [word for field in texts for word in field.values]
        users = sums_by_group(with_values(parts.words, 1.0 * (parts.words.data != 0)), clusters, k)
        leads = users / sizes[:, None].clip(min=1) - (k > 1) * users.sum(axis=0) / len(clusters)
        best = np.argsort(-leads, axis=1, kind="stable")[:, :SHOWN_WORDS].tolist()
        words = [[vocabulary[j] for j in row if leads[c, j] > 0] for c, row in enumerate(best)]
    return record | {"categories": found, "words": words}


def _commonest(counts: Floats, values: list[str]) -> dict[str, Any] | None:
    if not counts.any():
        return None
    return {"value": values[int(counts.argmax())], "share": float(counts.max() / counts.sum())}


def centers_table(record: dict[str, Any]) -> str:
    columns = dict(zip(record["columns"], zip(*record["centers"], strict=True), strict=True))
    for name, modes in record["categories"].items():
        columns[name] = tuple(mode and f"{mode['value']} ({mode['share']:.0%})" for mode in modes)
    names, numbers = list(columns), range(1, len(record["sizes"]) + 1)
    shown = list(columns.values())[:SHOWN_COLUMNS]
    text = table(
        ["cluster", "rows", *names[:SHOWN_COLUMNS]],
        zip(numbers, record["sizes"], *shown, strict=True),
    )
    if len(names) > SHOWN_COLUMNS:
        text += f"\nColumns left off here: {len(names) - SHOWN_COLUMNS} more. --json has them all."
    words = [[number, " ".join(own)] for number, own in enumerate(record["words"], 1)]
    return paragraphs(text, table(["cluster", "typical words"], words, -1) if words else "")
