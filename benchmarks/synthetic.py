"""Seeded data for the benchmarks."""

from pathlib import Path
from typing import Any

import numpy as np


def blobs(rows: int, width: int, classes: int, separation: float = 2.5) -> tuple[Any, Any]:
    """Overlapping Gaussian classes, whose centres lie about `separation` from the origin."""
    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    X = rng.normal(size=(rows, width))
    X += rng.normal(0, separation / width**0.5, (classes, width))[y]
    return X, y


def categories(rows: int, width: int, classes: int) -> tuple[Any, Any]:
    X, y = blobs(rows, width, classes)
    return (X + 2.5).clip(0, 4).astype(int), y


def word_counts(rows: int, words: int, classes: int) -> tuple[Any, Any]:
    """Twenty Zipf-distributed words a row, shifted by class."""
    from scipy.sparse import csr_array

    rng = np.random.default_rng(0)
    y = rng.integers(classes, size=rows)
    columns = ((words ** rng.random((rows, 20))).astype(int) + y[:, None]) % words
    X = csr_array((np.ones(rows * 20), columns.ravel(), np.arange(rows + 1) * 20), (rows, words))
    X.sum_duplicates()
    return X, y


def write_files(folder: Path) -> None:
    import pandas as pd

    for name, rows, width in ("large.csv", 1_000_000, 10), ("narrow.csv", 200_000, 3):
        X, y = blobs(rows, width, 3)
        frame = pd.DataFrame(X.round(6), columns=[f"x{j}" for j in range(width)])
        frame.assign(label=np.array(["alpha", "beta", "gamma"])[y]).to_csv(
            folder / name, index=False
        )
    X, y = categories(1_000_000, 10, 3)
    header = [f"@attribute x{j} {{a,b,c,d,e}}" for j in range(10)]
    lines = ["@relation large", *header, "@attribute label {a,b,c}", "@data"]
    rows_text = map(",".join, np.array(list("abcde"))[np.column_stack([X, y])].tolist())
    (folder / "large.arff").write_text("\n".join([*lines, *rows_text, ""]))


if __name__ == "__main__":
    write_files(Path())
