"""Comparing two JSON values: numbers within a tolerance, and clusters under any numbering."""

import re
from typing import Any

from mllabs.support.errors import printable, quoted

_KINDS = {dict: "an object", list: "a list", bool: "true or false", type(None): "null"}


def first_difference(key: Any, found: Any, tolerance: float, path: str = "$") -> str | None:
    """Where and how the values first differ, or None."""
    if type(key) is not type(found) or not isinstance(key, list | dict):
        same = type(key) is type(found) and key == found
        if _is_number(key) and _is_number(found):
            in_range = max(abs(key), abs(found)) < 1e300
            same = key == found or (in_range and abs(key - found) <= tolerance)
        return None if same else f"{path}: expected {_shown(key)}, found {_shown(found)}"
    if isinstance(key, list):
        if len(key) != len(found):
            return f"{path}: expected {len(key)} items, found {len(found)}"
        places: Any = range(len(key))
    else:
        if missing := key.keys() - found.keys():
            return f"{_below(path, min(missing))} is missing"
        if extra := found.keys() - key.keys():
            return f"{_below(path, min(extra))} is not in the key"
        places = key
        if _is_clustering(key) and all(isinstance(part, dict) for part in found.values()):
            found = _renumbered(key, found, tolerance)
    for place in places:
        if difference := first_difference(key[place], found[place], tolerance, _below(path, place)):
            return difference
    return None


def _is_number(value: Any) -> bool:
    return type(value) in (int, float)


def _shown(value: Any) -> str:
    if _is_number(value):
        return repr(value) if abs(value) < 1e300 or isinstance(value, float) else "a huge number"
    return quoted(value) if isinstance(value, str) else _KINDS[type(value)]


def _below(path: str, place: int | str) -> str:
    return f"{path}[{place}]" if isinstance(place, int) else f"{path}.{printable(place[:40])}"


def _is_clustering(value: dict[str, Any]) -> bool:
    """{"mu": {RUN: centres}, ...}, where each other part has one entry a centre too."""
    return "mu" in value and all(isinstance(part, dict) for part in value.values())


def _renumbered(key: dict[str, Any], found: dict[str, Any], tolerance: float) -> dict[str, Any]:
    """The submission with each run's clusters in the key's order and under its numbers."""
    result = {part: dict(runs) for part, runs in found.items()}
    for run in key["mu"]:
        wanted, given = _clusters(key, run), _clusters(found, run)
        if not wanted or not given or len(wanted) != len(given):
            continue
        ordered = []
        for cluster in wanted:
            alike = [c for c in given if not first_difference(cluster["mu"], c["mu"], tolerance)]
            if len(alike) > 1:  # centres that coincide are told apart by the rest
                aligned = ((c, _aligned(cluster, c, tolerance)) for c in alike)
                equal = [c for c, a in aligned if not first_difference(cluster, a, tolerance)]
                alike = equal or alike
            match = alike[0] if alike else min(given, key=lambda c: _gap(cluster["mu"], c["mu"]))
            given = [c for c in given if c is not match]
            ordered.append(_aligned(cluster, match, tolerance))
        for part in key:
            entries, original = [cluster[part] for cluster in ordered], key[part][run]
            numbers = sorted(original, key=int) if isinstance(original, dict) else None
            result[part][run] = dict(zip(numbers, entries, strict=True)) if numbers else entries
    return result


def _clusters(value: dict[str, Any], run: str) -> list[dict[str, Any]] | None:
    """Each cluster's entry in every part. Numbered entries go with the centres in rising order."""
    columns = {}
    for part, runs in value.items():
        entries = runs.get(run)
        if isinstance(entries, dict) and all(re.fullmatch("[0-9]{1,8}", n) for n in entries):
            entries = [entries[number] for number in sorted(entries, key=int)]
        if not isinstance(entries, list):
            return None
        columns[part] = entries
    if len({len(entries) for entries in columns.values()}) > 1:
        return None
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]


def _aligned(wanted: dict[str, Any], given: dict[str, Any], tolerance: float) -> dict[str, Any]:
    """The cluster with its members in the key's order, since a cluster is a set of points."""
    key_points, points = wanted.get("clusters", 0), given.get("clusters", 0)
    if not (_are_points(key_points) and _are_points(points) and len(key_points) == len(points)):
        return given
    if key_points == points or not first_difference(key_points, points, tolerance):
        return given
    order = sorted(range(len(points)), key=key_points.__getitem__)
    placed = dict(zip(order, sorted(points), strict=True))
    return given | {"clusters": [placed[place] for place in range(len(points))]}


def _are_points(value: Any) -> bool:
    return type(value) is list and all(type(p) is list and all(map(_is_number, p)) for p in value)


def _gap(a: Any, b: Any) -> float:
    if not _are_points([a, b]) or not all(abs(x) < 1e300 for x in (*a, *b)):
        return float("inf")
    return float(sum(abs(x - y) for x, y in zip(a, b, strict=False)))
