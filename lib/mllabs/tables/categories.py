"""A column's spellings into its categories. Whatever is merged, or might have been, is told."""

from collections.abc import Iterable

from mllabs.support.errors import note, quoted
from mllabs.support.running import worded
from mllabs.tables import spelling
from mllabs.tables.cells import Coded
from mllabs.tables.matching import category_keys, match_key, positions_among


def type_option(name: str, kind: str) -> str:
    """How this caller gives a column a type."""
    return worded(f"--type {quoted(f'{name}={kind}')}", f"types={{{quoted(name)}: {kind!r}}}")


def merged(written: Coded, rule: str | None, path: object, name: str) -> Coded:
    """Each category under its commonest spelling, in natural order. `rule` is the user's type."""
    values, counts = written.values, written.counts().tolist()
    keys, commonest = _keys(values, rule), dict[str, str]()
    # Of equally common spellings, lower case wins, whichever row comes first.
    for code in sorted(range(len(values)), key=lambda c: (-counts[c], values[c].swapcase())):
        commonest.setdefault(keys[code], values[code])
    spelled = [commonest[key] for key in keys]
    ordered = spelling.natural_order(list(commonest.values()))
    if rule is None:
        place = f"{path}, column {quoted(name)}"
        if changes := _respellings(zip(values, spelled, strict=True)):
            note(f"{place}: {changes}. {type_option(name, 'categorical')} takes cells as written")
        if pair := _alike(ordered):
            kind = "numeric" if spelling.is_number(pair[0]) else "caseless"
            cause = f"{' and '.join(map(quoted, pair))} may be different codes, so they stay apart"
            note(f"{place}: {cause}. {type_option(name, kind)} would merge them")
    position = {value: code for code, value in enumerate(ordered)}
    return written.recoded(ordered, [position[value] for value in spelled])


def note_matches(values: list[str], training: list[str], path: object, name: str) -> None:
    """Tell of a new file's codes that match the training file's only if case is ignored."""
    pairs = zip(values, positions_among(values, training), strict=True)
    loose = [
        (value, training[code]) for value, code in pairs if code >= 0 and value != training[code]
    ]
    if changes := _respellings(pair for pair in loose if len(set(category_keys([*pair]))) > 1):
        note(f"{path}, column {quoted(name)}: {changes}, as training spells it")


def _respellings(pairs: Iterable[tuple[str, str]]) -> str:
    """In words, which of these spellings are read as another."""
    changed = [f"{quoted(old)} is read as {quoted(new)}" for old, new in pairs if old != new]
    return "".join(changed[:1]) + f", and {len(changed) - 1} more likewise" * (len(changed) > 1)


def _keys(values: list[str], rule: str | None) -> list[str]:
    if rule == "caseless":
        return list(map(match_key, values))
    if rule == "numeric":
        return list(map(_by_value, values))
    return values if rule else category_keys(values)


def _by_value(text: str) -> str:
    return text if (number := spelling.read_number(text)) is None else repr(number + 0.0)


def _alike(values: list[str]) -> tuple[str, str] | None:
    """Two values that are equal as numbers, or but for their case."""
    first: dict[str, str] = {}
    for value in values:
        is_short_number = len(value) < 16 and spelling.is_number(value)  # longer ones would round
        key = _by_value(value) if is_short_number else match_key(value)
        if (other := first.setdefault(key, value)) != value:
            return other, value
    return None
