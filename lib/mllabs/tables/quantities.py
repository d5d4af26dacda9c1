"""A column's distinct cells as numbers, with the cause for any that could mean two things."""

import math
import re
from collections import Counter

from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.durations import LAPS, MIXED, is_unclear, read_duration

Numbers = list[float | None]  # NaN where a value is missing, and None where it is no number
Faults = dict[int, str]  # by the value's place


def read_numbers(values: list[str], mark: str | None, is_sure: bool) -> tuple[Numbers, Faults]:
    """By the decimal mark that reads the most of them, or else by the file's `mark`. The user's
    mark `is_sure`."""
    if {value.lower() for value in values} <= {"true", "false"}:  # where training had 0 and 1
        return [float(value.lower() == "true") for value in values], {}

    def read_with(mark: str) -> Numbers:
        missing = spelling.is_missing_number
        return [math.nan if missing(v) else spelling.read_number(v, mark) for v in values]

    faults = _other_unit(values)
    if mark and is_sure:
        return read_with(mark), faults
    by_point = read_with(".")
    by_comma = read_with(",") if mark == "," or any("," in v for v in values) else by_point
    if None in by_point or None in by_comma or by_point == by_comma:
        return min(by_point, by_comma, key=lambda reading: reading.count(None)), faults
    # 1,234 follows the rest of the file. 1.234 among decimal commas could be either.
    if mark is not None and not any("." in value for value in values):
        return by_comma if mark == "," else by_point, faults
    pairs = enumerate(zip(by_point, by_comma, strict=True))
    place = next(place for place, (a, b) in pairs if a != b and a is not math.nan)
    cause = "may have a decimal mark or a thousands separator. Name the mark with"
    return by_point, faults | {place: f"{cause} {worded('--decimal', 'decimal=')}"}


def _other_unit(values: list[str]) -> Faults:
    """An amount in a second currency, or a plain 26 among percentages."""
    pattern = re.compile(f"{spelling.CURRENCY}|%")
    units = [found[0] if (found := pattern.search(value)) else "" for value in values]
    named = Counter(filter(None, units))
    usual = max(sorted(named), key=named.__getitem__, default="")
    for place, (value, unit) in enumerate(zip(values, units, strict=True)):
        is_bare = usual == "%" and not unit and 2 * named[usual] > len(values)
        if unit not in ("", usual) or (is_bare and (spelling.read_number(value) or 0) > 1):
            return {place: "has another unit than the rest. Write them all in one"}
    return {}


def read_durations(values: list[str], clock: str) -> tuple[Numbers, Faults]:
    def read(value: str) -> float | None:
        if spelling.is_missing_number(value):
            return math.nan
        is_seconds = value == "0" or (clock == LAPS and re.fullmatch(r"[0-9]+\.[0-9]+", value))
        return float(value) if is_seconds else read_duration(value, clock)

    unclear = [place for place, value in enumerate(values) if is_unclear(value, clock)][:1]
    form = "h:mm:ss" if clock == MIXED else f"{clock}, as in training"
    cause = f"may be hours or minutes. Write every time as {form}"
    return list(map(read, values)), dict.fromkeys(unclear, cause)
