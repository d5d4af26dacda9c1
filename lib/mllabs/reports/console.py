"""Results as aligned text."""

import unicodedata
from collections.abc import Iterable, Sequence

from mllabs.support.arrays import Ints
from mllabs.support.errors import printable


def accuracy_line(confusion: Ints) -> str:
    correct, total = int(confusion.trace()), int(confusion.sum())
    return f"Accuracy: {correct / total:f} ({correct} out of {total} correct)"


def confusion_table(
    confusion: Ints, classes: Sequence[str], indent: int = 0, title: str = "prediction"
) -> str:
    """The handout's layout, widened where names or counts need it."""
    names = [printable(name) for name in classes]
    side = max(map(_width, names)) + 1 + indent
    narrowest = max(len(str(confusion.max())), 2)
    widths = [max(narrowest, _width(name)) + 1 for name in names]

    def right(cell: object, width: int) -> str:
        return " " * (width - _width(str(cell))) + str(cell)

    def cells(row: Sequence[object]) -> str:
        return "".join(map(right, row, widths, strict=False))

    margin, rows = " " * (side + 1), zip(names, confusion.tolist(), strict=True)
    heading = " " * (side + 1 + max((sum(widths) - len(title)) // 2, -1)) + title
    lines = [f"{right(name, side)}|{cells(row)}" for name, row in rows]
    return "\n".join([heading, margin + cells(names), margin + "-" * sum(widths), *lines])


def classification_report(confusion: Ints, classes: Sequence[str], indent: int = 0) -> str:
    return f"{accuracy_line(confusion)}\n\n{confusion_table(confusion, classes, indent)}"


def table(header: Sequence[str], rows: Iterable[Sequence[object]], text_columns: int = 1) -> str:
    """The first `text_columns` align left and the others right. A negative count means all."""
    columns = []
    for position, cells in enumerate(zip(header, *rows, strict=True)):
        texts = [printable(_shown(cell)) for cell in cells]
        widths = list(map(len if all(map(str.isascii, texts)) else _width, texts))
        widest, pairs = max(widths), zip(texts, widths, strict=True)
        pad = str.ljust if position < text_columns or text_columns < 0 else str.rjust
        columns.append([pad(text, widest + len(text) - width) for text, width in pairs])
    return "\n".join("  ".join(line).rstrip() for line in zip(*columns, strict=True))


def paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _shown(cell: object) -> str:
    if isinstance(cell, float):
        return f"{cell:.4f}" if cell == 0 or 1e-4 <= abs(cell) < 1e9 else f"{cell:.3e}"
    return "-" if cell is None else str(cell)


def _width(text: str) -> int:
    """Terminal columns: two for an East Asian character, none for a combining accent."""
    if text.isascii():
        return len(text)
    letters = (c for c in text if not unicodedata.combining(c))
    return sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in letters)
