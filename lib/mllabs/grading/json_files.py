"""Comparing two JSON values: numbers within a tolerance, and clusters under any numbering."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from mllabs.grading.verdicts import MATCHES, Comparison
from mllabs.support.errors import printable, quoted

LAST_BITS = 1e-12
_KINDS = {dict: "an object", list: "a list", bool: "true or false", type(None): "null"}


class Difference(NamedTuple):
    path: str
    how: str  # follows the path
    values: int  # of the key, which it makes wrong


def first_difference(key: Any, found: Any, tolerance: float) -> str | None:
    """Where and how the values first differ, or None."""
    return next((d.path + d.how for d in _differences(key, found, tolerance, "$")), None)


def compare_json(key: Any, found: Any, tolerance: float, run_length: int = 1) -> Comparison:
    """A run is a clustering's, or else `run_length` entries at the top level."""
    if not (differences := list(_differences(key, found, tolerance, "$"))):
        return MATCHES
    total, runs = _count(key), _runs(key, found, run_length)
    right = total - sum(each.values for each in differences)
    right_runs = sum(not first_difference(*run, tolerance) for run in runs)
    agreement = f"{right} of {total} values agree"
    agreement += f", and {right_runs} of {len(runs)} runs" * (len(runs) not in (0, 1, total))
    path, how, _ = differences[0]
    discreet = f"{agreement}. The first difference is at {path}"
    return Comparison(False, f"{path}{how}\n{agreement}", discreet, right_runs / max(len(runs), 1))


def _differences(key: Any, found: Any, tolerance: float, path: str) -> Iterator[Difference]:
    if type(key) is not type(found) or not isinstance(key, list | dict):
        if not _are_equal(key, found, tolerance):
            yield Difference(path, f": expected {_shown(key)}, found {_shown(found)}", _count(key))
        return
    if key == found and repr(key) == repr(found):  # quick, and true is not 1
        return
    places: Any = range(len(key))
    if isinstance(key, dict):
        for name in sorted(key.keys() - found.keys()):
            yield Difference(_below(path, name), " is missing", _count(key[name]))
        for name in sorted(found.keys() - key.keys()):
            yield Difference(_below(path, name), " is not in the key", 0)
        places = [name for name in key if name in found]
        if key.keys() == found.keys() and _is_clustering(key) and _is_clustering(found):
            found = _renumbered(key, found, tolerance)
    elif len(key) != len(found):
        yield Difference(path, f": expected {len(key)} items, found {len(found)}", _count(key))
        return
    for place in places:
        yield from _differences(key[place], found[place], tolerance, _below(path, place))


def _are_equal(key: Any, found: Any, tolerance: float) -> bool:
    if not (_is_number(key) and _is_number(found)):
        return type(key) is type(found) and key == found
    # A sum taken in another order differs in its last bits, however large it is.
    rounding = LAST_BITS if float in (type(key), type(found)) else 0
    in_range = max(abs(key), abs(found)) < 1e300
    return bool(key == found or (in_range and abs(key - found) <= tolerance + rounding * abs(key)))


def _count(value: Any) -> int:
    if isinstance(value, list | dict):
        return sum(map(_count, value.values() if isinstance(value, dict) else value))
    return 1


def _runs(key: Any, found: Any, length: int) -> list[tuple[Any, Any]]:
    """Each run of the key, with the submission's."""
    if isinstance(key, list):
        found = found if isinstance(found, list) else []
        return [(key[n : n + length], found[n : n + length]) for n in range(0, len(key), length)]
    if not isinstance(key, dict):
        return []
    found = found if isinstance(found, dict) else {}
    if not _is_clustering(key):
        return [(key[name], found.get(name)) for name in key]

    def only(value: dict[str, Any], run: str) -> dict[str, Any]:
        return {
            part: {run: runs.get(run)} for part, runs in value.items() if isinstance(runs, dict)
        }

    return [(only(key, run), only(found, run)) for run in key["mu"]]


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
