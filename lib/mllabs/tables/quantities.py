"""A column's distinct cells as numbers."""

import math
import re
from collections import Counter

from mllabs.tables import spelling
from mllabs.tables.durations import LAPS, read_duration

Reading = list[float | None]  # NaN where a value is missing, and None where it is no number


def read_numbers(values: list[str], mark: str | None, is_sure: bool) -> tuple[Reading, int | None]:
    """By the decimal mark that reads the most of them, or else by the file's `mark`. With that
    comes the place of a value such as 1,234 where neither settles it. The user's mark `is_sure`."""
    if {value.lower() for value in values} <= {"true", "false"}:  # where training had 0 and 1
        return [float(value.lower() == "true") for value in values], None

    def read_with(mark: str) -> Reading:
        missing = spelling.is_missing_number
        return [math.nan if missing(v) else spelling.read_number(v, mark) for v in values]

    if mark and is_sure:
        return read_with(mark), None
    by_point = read_with(".")
    by_comma = read_with(",") if mark == "," or any("," in v for v in values) else by_point
    if None in by_point or None in by_comma or by_point == by_comma:
        return min(by_point, by_comma, key=lambda reading: reading.count(None)), None
    # 1,234 follows the rest of the file. 1.234 among decimal commas could be either.
    if mark is not None and not any("." in value for value in values):
        return by_comma if mark == "," else by_point, None
    pairs = enumerate(zip(by_point, by_comma, strict=True))
    return by_point, next(place for place, (a, b) in pairs if a != b and a is not math.nan)


def read_durations(values: list[str], clock: str) -> Reading:
    def read(value: str) -> float | None:
        if spelling.is_missing_number(value):
            return math.nan
        is_seconds = value == "0" or (clock == LAPS and re.fullmatch(r"[0-9]+\.[0-9]+", value))
        return float(value) if is_seconds else read_duration(value, clock)

    return list(map(read, values))


def other_unit(values: list[str]) -> int | None:
    """The place of an amount in a second currency, or of a plain 26 among percentages."""
    units = [(re.findall(f"{spelling.CURRENCY}|%", value) or [""])[0] for value in values]
    named = Counter(filter(None, units))
    usual = max(sorted(named), key=named.__getitem__, default="")
    for place, (value, unit) in enumerate(zip(values, units, strict=True)):
        is_bare = usual == "%" and not unit and 2 * named[usual] > len(values)
        if unit not in ("", usual) or (is_bare and (spelling.read_number(value) or 0) > 1):
            return place
    return None
