"""The parts that several traces have."""

from collections.abc import Sequence

from mllabs.reports.console import table
from mllabs.reports.workings import exact
from mllabs.support.arrays import Floats

FIRST_ROWS, MOST_COLUMNS = 5, 7
MORE = "--row N works one test row through, and --json gives every number."


def cut_table(
    header: Sequence[str], rows: Sequence[Sequence[object]], most: int, text_columns: int = 1
) -> str:
    """The first rows, and a count of the others."""
    return table(header, rows[:most], text_columns) + f"\n... and {len(rows) - most} more" * (
        len(rows) > most
    )


def score_table(scores: Floats, classes: Sequence[str], predicted: Sequence[str]) -> str:
    header = ["test row", *(f"y = {name}" for name in classes[:MOST_COLUMNS]), "predicted"]
    firsts = zip(scores[:FIRST_ROWS, :MOST_COLUMNS].tolist(), predicted, strict=False)
    rows = [[n, *map(exact, row), label] for n, (row, label) in enumerate(firsts, 1)]
    title = "The log scores of the first test rows"
    title += f", for the first {MOST_COLUMNS} classes" * (len(classes) > MOST_COLUMNS)
    return f"{title}:\n{table(header, rows, 0)}"
