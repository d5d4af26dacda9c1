"""`python -m benchmarks.shapes SHAPE ROWS SIZE FILE` writes one seeded input of the grid."""

import sys
from collections.abc import Callable
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.synthetic import blobs, word_counts


def _write(path: Path, X: Any, y: Any, **others: Any) -> None:
    frame = pd.DataFrame(X).add_prefix("x").assign(**others)
    frame.assign(label=np.char.add("class", y.astype(str))).to_csv(path, index=False)


def measurements(path: Path, rows: int, width: int, classes: int = 3) -> None:
    X, y = blobs(rows, width, classes, separation=2.5 * max(width / rows, 1) ** 0.25)
    _write(path, X.round(4), y)


def many_classes(path: Path, rows: int, classes: int) -> None:
    X, y = blobs(rows, 10, classes, separation=5)
    _write(path, X.round(4), y)


def pixels(path: Path, rows: int, side: int) -> None:
    """Smooth blots on a dark ground, in ten classes."""
    from scipy.ndimage import gaussian_filter

    X, y = blobs(rows, side**2, 10, separation=side / 3)
    images = gaussian_filter(X.reshape(rows, side, side), (0, 2, 2))
    window = np.outer(*[np.hanning(side)] * 2)
    _write(path, (2500 * images * window - 40).clip(0, 255).astype(int).reshape(rows, -1), y)


def codes(path: Path, rows: int, count: int) -> None:
    X, y = blobs(rows, 5, 3)
    drawn = (3 * np.random.default_rng(1).integers(count // 3, size=rows) + y) % count
    drawn[::2] = np.random.default_rng(2).integers(count, size=len(drawn[::2]))
    _write(path, X.round(4), y, code=np.char.add("shop", drawn.astype(str)))


def texts(path: Path, rows: int, length: int) -> None:
    """Zipf-distributed words, of which some are shifted by the class."""
    rng = np.random.default_rng(0)
    words = np.array(["".join(rng.choice(list("abcdefghiklmnoprstu"), 6)) for _ in range(30_000)])
    y, ranks = rng.integers(4, size=rows), (29_000 ** rng.random((rows, length))).astype(int)
    ranks += 7 * y[:, None] * (rng.random(ranks.shape) < length**-0.5)
    _write(path, np.empty((rows, 0)), y, text=list(map(" ".join, words[ranks].tolist())))


def sparse(path: Path, rows: int, width: int) -> None:
    X, y = word_counts(rows, width, 3)
    lines = ["@relation words", *(f"@attribute w{j} numeric" for j in range(width))]
    lines += ["@attribute label {a,b,c}", "@data"]
    for (start, stop), label in zip(pairwise(X.indptr), y, strict=True):
        stored = zip(X.indices[start:stop], X.data[start:stop], strict=True)
        cells = "".join(f"{j} {x:g}," for j, x in stored)
        lines.append(f"{{{cells}{width} {'abc'[label]}}}")
    path.write_text("\n".join([*lines, ""]))


WRITERS: dict[str, Callable[[Path, int, int], None]] = {
    "tall": measurements,
    "wide": measurements,
    "pixels": pixels,
    "sparse": sparse,
    "titles": texts,
    "documents": texts,
    "codes": codes,
    "classes": many_classes,
}

if __name__ == "__main__":
    WRITERS[sys.argv[1]](Path(sys.argv[4]), int(sys.argv[2]), int(sys.argv[3]))
