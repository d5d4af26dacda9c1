"""A JSON list of points, as in the clustering homework."""

from pathlib import Path

import numpy as np

from mllabs.parsers.text import parse_json, read_text
from mllabs.support import limits
from mllabs.support.arrays import Floats
from mllabs.support.errors import FileError, quoted


def read_points(path: Path) -> Floats:
    """An (n, d) matrix."""
    points = parse_json(read_text(path), path)
    if not (isinstance(points, list) and points and isinstance(points[0], list) and points[0]):
        raise FileError(path, "expected a list of points, each a list of numbers")
    width = len(points[0])
    for number, point in enumerate(points, 1):
        if not (isinstance(point, list) and len(point) == width and all(map(_usable, point))):
            raise FileError(path, f"point {number}, {quoted(point)}, is not {width} finite numbers")
    return np.array(points, float)


def _usable(value: object) -> bool:
    is_number = isinstance(value, int | float) and not isinstance(value, bool)
    return is_number and abs(value) <= limits.MAGNITUDE  # type: ignore[arg-type]
