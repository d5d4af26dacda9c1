"""What kind of column some cells make."""

import re
from typing import Literal, NamedTuple

from mllabs.support.errors import quoted
from mllabs.tables import spelling
from mllabs.tables.cells import Coded
from mllabs.tables.durations import clock_of, durations_among, is_lap_time
from mllabs.tables.letters import word_count

Kind = Literal["numeric", "categorical", "text", "date"]
Counts = dict[str, int]  # rows by value

SAMPLE_VALUES = 5000  # the first few thousand distinct values tell as much as all of them
FEW_VALUES, MOST_CODES, MOST_VERSIONS = 20, 30, 100
RARE_SHARE, RARE_ROWS = 0.05, 10
_PLACEHOLDER = r"(?i)[\W_]+|#.*[!?]|null|[+-]?inf(?:inity)?"
_VERSION = r"[0-9]+(?:\.[0-9]+){2,}"


class Verdict(NamedTuple):
    kind: Kind
    doubt: str = ""  # why it has that kind, where it might have had another


def judge(written: Coded, may_be_numbers: bool) -> Verdict:
    values, counts = written.values[:SAMPLE_VALUES], written.counts()[:SAMPLE_VALUES].tolist()
    pairs = zip(values, counts, strict=True)
    present = {value: count for value, count in pairs if not spelling.is_missing_number(value)}
    if 2 * sum(n for value, n in present.items() if spelling.is_date(value)) > _rows(present):
        return Verdict("date")
    verdict = _among_numbers(present) if may_be_numbers else Verdict("categorical")
    return (
        Verdict("text") if verdict.kind != "numeric" and is_text(values, sum(counts)) else verdict
    )


def _among_numbers(present: Counts) -> Verdict:
    numbers = {value: count for value, count in present.items() if _is_amount(value)}
    durations = {value: present[value] for value in durations_among(present)}
    if reason := _shows_codes(numbers, _rows(present)):
        return Verdict("categorical", reason)
    if any(map(is_lap_time, durations)):
        durations |= numbers
    quantities = max(numbers, durations, key=_rows)
    words = {value: count for value, count in present.items() if value not in quantities}
    if quantities is durations:
        words.pop("0", None)
    if words and not _are_slips(words, quantities):
        example = f"{quoted(min(quantities))} and {quoted(min(words))}" if quantities else ""
        mostly_words = 4 * _rows(quantities) < _rows(words)
        return Verdict("categorical", "" if mostly_words else f"it mixes {example}")
    if quantities is not durations:
        return Verdict("numeric")
    clock = clock_of(list(durations))
    return Verdict("numeric", f"it holds times ({clock}), which count in seconds")


def _is_amount(value: str) -> bool:
    """192.168.101.100 could be one, with grouping points, but is an address."""
    return spelling.is_number(value) and not re.fullmatch(
        r"(?:[12]?[0-9]{2}\.){3}[12][0-9]{2}", value
    )


def _shows_codes(numbers: Counts, rows: int) -> str:
    """Numbers whose spelling matters."""
    padded = {value: count for value, count in numbers.items() if re.fullmatch("0[0-9]+", value)}
    if padded and (len(set(map(len, numbers))) == 1 or not _is_rare(_rows(padded), rows)):
        return f"it has leading zeros, as in {quoted(min(padded))}"
    # Versions have 3.9 and 3.10, but no 3.05. Typed prices have that too, or are seldom equal.
    recurring = sorted(value for value, count in numbers.items() if count > 1)
    short, tens = (
        [v for v in recurring if re.fullmatch(rf"[0-9]+\.[1-9]{z}", v)] for z in ("", "0")
    )
    may_be_versions = all(re.fullmatch(r"[0-9]+(?:\.0|\.[1-9][0-9]?)?", value) for value in numbers)
    if short and tens and may_be_versions and len(numbers) <= MOST_VERSIONS:
        return f"{tens[0]} beside {short[0]} looks like a version"
    return ""


def _are_slips(words: Counts, quantities: Counts) -> bool:
    """Whether the words are faults in a column of numbers, and not categories beside them."""
    rows = _rows(words) + _rows(quantities)
    if 2 * _rows(words) > rows and (len(words) > 2 or len(quantities) < 2):
        return _have_one_unit(words)
    fractional = any(re.search(r"[.,][0-9]*[1-9]", value) for value in quantities)
    versions = {word: count for word, count in words.items() if re.fullmatch(_VERSION, word)}

    def is_category(word: str) -> bool:
        if word in versions:
            return _rows(versions) > 1
        if re.fullmatch(_PLACEHOLDER, word) or (fractional and len(quantities) > FEW_VALUES / 2):
            return False
        if words[word] == 1 and len(words) < RARE_ROWS:  # a slip, unless it is a code: PC 17
            return 2 * _rows(words) > rows or (not fractional and _is_code(word))
        # A word or two among many numbers, such as "unknown", stand for a missing one.
        return len(quantities) <= MOST_CODES or len(words) > 2 or any(map(str.isdigit, word))

    return _is_rare(sum(words[word] for word in words if is_category(word)), rows)


def _is_code(word: str) -> bool:
    return word[0].isalpha() and word[-1].isdigit()


def _have_one_unit(words: Counts) -> bool:
    """Measurements such as 1.5 kg, which are no categories either."""
    if len(words) <= FEW_VALUES:
        return False
    found = [re.fullmatch(r"-?[0-9]+([.,][0-9]+)? ?([^0-9.,]+)", word) for word in words]
    return len({f and f[2] for f in found}) == 1 and any(f and f[1] for f in found)


def _rows(counts: Counts) -> int:
    return sum(counts.values())


def _is_rare(rows: int, of: int) -> bool:
    return rows < min(RARE_SHARE * of, RARE_ROWS)


def is_text(values: list[str], rows: int, classes: int | None = None) -> bool:
    """Whether these distinct values are running text, and not categories. Beside nothing but a
    label of so many `classes`, shorter ones are."""
    words = sum(map(word_count, values)) / max(len(values), 1)
    varied = len(values) > max(rows / 2, 3) or len(values) > 100
    if (words >= 2.5 and varied) or (words >= 4 and len(values) > 5) or words >= 6:
        return True
    if classes is None:
        return False
    joined = sum(len(re.findall(r"[^\W\d_]{2,}", value)) for value in values) / len(values)
    are_many = len(values) >= max(10, 3 * classes)
    return (max(words, joined * varied) >= 1.8 and are_many) or (
        words >= 4 and len(values) > classes
    )
