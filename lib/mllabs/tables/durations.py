"""Times of day and durations, as seconds."""

import re
from collections.abc import Iterable

# The forms that a column's times take. Two numbers with a colon mean minutes only in the first two.
CLOCKS = "m:ss.s", "m:ss", "h:mm", "h:mm:ss", "of day"
LAPS, MINUTES, HOURS, FULL, TIMES_OF_DAY = CLOCKS
MIXED = "h:mm:ss and either h:mm or m:ss"
_SHORT = r"-?[0-9]{1,6}:[0-9]{2}"

_CLOCK = (
    r"(?i)(?:(?P<days>[0-9]{1,6}) days?,? )?(?P<first>[0-9]{1,6})(?P<rest>(?::[0-5][0-9]){0,2})"
    r"(?P<fraction>[.,][0-9]+)?\s?(?:(?P<half>[ap])\.?m\.?)?(?:z|[+-][0-9]{2}:[0-9]{2})?"
)
_SECONDS_IN = {
    "w|weeks?": 604800,
    "d|days?": 86400,
    "h|hrs?|hours?": 3600,
    "ms": 0.001,
    "m|mins?|minutes?": 60,
    "s|secs?|seconds?": 1,
}
_PART = rf"(?i:([0-9]{{1,9}}(?:\.[0-9]+)?) ?({'|'.join(_SECONDS_IN)})(?![a-z]))"


def read_duration(text: str, clock: str = TIMES_OF_DAY) -> float | None:
    """
    >>> [read_duration(text) for text in ("1:30", "1:30 pm", "0:01:30", "1h 30m", "2 days")]
    [5400.0, 48600.0, 90.0, 5400.0, 172800.0]
    """
    if text.startswith("-"):
        return None if (seconds := _unsigned(text[1:], clock)) is None else -seconds
    return _unsigned(text, clock)


def _unsigned(text: str, clock: str) -> float | None:
    if not (text[:1].isdigit() or text.startswith("PT")):
        return None
    found = re.fullmatch(_CLOCK, text)
    if found and (found["rest"] or (found["half"] and not found["fraction"])):
        first, *rest = map(int, (found["first"] + found["rest"]).split(":"))
        if half := found["half"]:
            first = first % 12 + 12 * (half in "pP")
        in_minutes = len(rest) == 1 and (found["fraction"] or clock in (LAPS, MINUTES)) and not half
        parts = zip([first, *rest], (3600, 60, 1)[bool(in_minutes) :], strict=False)
        fraction = float("0." + (found["fraction"] or "")[1:])
        return int(found["days"] or 0) * 86400 + sum(n * unit for n, unit in parts) + fraction
    if not re.fullmatch(rf"(?:PT)?(?:{_PART},? ?)+", text):
        return None
    return sum(float(n) * _seconds_in(unit) for n, unit in re.findall(_PART, text))


def _seconds_in(unit: str) -> float:
    return next(s for names, s in _SECONDS_IN.items() if re.fullmatch(names, unit.lower()))


def durations_among(texts: Iterable[str]) -> list[str]:
    """None, unless one is plainly a duration: 5m may be metres, and 30s an age group."""
    found = [text for text in texts if read_duration(text) is not None]
    return [] if all(re.fullmatch(r"[-0-9.]+ ?\w", text) for text in found) else found


def clock_of(durations: list[str]) -> str:
    """Which of CLOCKS a column keeps, or MIXED where 3:45 beside 1:02:10 could be either."""
    short = [text for text in durations if re.fullmatch(_SHORT, text)]
    if any(map(is_lap_time, durations)):
        return LAPS
    if any(int(text.partition(":")[0]) > 24 for text in short):
        return MINUTES
    full = [text for text in durations if text.count(":") == 2]
    are_padded = short and full and all(re.match("[012][0-9]:", text) for text in short + full)
    if are_padded or any(re.search(r"(?i)[ap]\.?m\.?$", text) for text in durations):
        return TIMES_OF_DAY
    return FULL if not short else MIXED if full else HOURS


def is_lap_time(text: str) -> bool:
    """Such as 1:02.47, beside which 56.59 is seconds too."""
    return re.fullmatch(_SHORT + "[.,][0-9]+", text) is not None


def is_unclear(text: str, clock: str) -> bool:
    """Whether the text could be sixty times too long or short, beside times of this clock."""
    if clock == HOURS:
        return text.count(":") == 2 and text[-1].isdigit()
    return clock in (FULL, MIXED) and re.fullmatch(_SHORT, text) is not None
