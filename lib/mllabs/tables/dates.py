"""Dates as people write them, into moments."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from mllabs.tables.spelling import is_date

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_TIME = re.compile(
    r"(?i)(\d\d?):(\d\d)(?::(\d\d(?:\.\d+)?))? ?(?:([ap])m)?"
    r" ?(?:z|utc|gmt)?(?:([+-]\d\d):?(\d\d)?)?$"
)


def read_dates(texts: list[str]) -> list[datetime] | None:
    """The moments, in UTC where a zone is given. None unless all the texts together have just one
    reading: 01/02/2024 needs a 13/02/2024 beside it.

    >>> [str(moment) for moment in read_dates(["01/02/2024", "13/02/24 1:30 pm", "Feb 3rd, 2024"])]
    ['2024-02-01 00:00:00', '2024-02-13 13:30:00', '2024-02-03 00:00:00']
    """
    readings = set()
    for day_first in True, False:
        with suppress(ValueError, OverflowError):
            readings.add(tuple(_moment(text, day_first) for text in texts))
    return list(readings.pop()) if len(readings) == 1 else None


def _moment(text: str, day_first: bool) -> datetime:
    time = _TIME.search(text)
    day = text[: time.start()] if time else text
    if not is_date(text) or ":" in day:
        raise ValueError(text)
    numbers = re.findall(r"\d+", day)
    if len(numbers) < 3 and not re.search("|".join(_MONTHS), day.lower()):  # a month and a year
        raise ValueError(text)
    if named := re.search("|".join(_MONTHS), day.lower()):
        numbers.insert(1, str(_MONTHS.index(named[0]) + 1))
    elif len(numbers[0]) == 4:
        numbers.reverse()
    elif not (day_first or "." in day):  # with dots, the day always comes first
        numbers[:2] = numbers[1::-1]
    moment = datetime.strptime(" ".join(numbers), "%d %m %Y" if len(numbers[2]) > 2 else "%d %m %y")
    if not time:
        return moment
    hours, minutes, seconds, half, zone, zone_minutes = time.groups("")
    hour = int(hours) % 12 + 12 * (half in "pP") if half else int(hours)
    offset = timedelta(hours=int(zone or 0), minutes=int(zone[:1] + (zone_minutes or "0")))
    local = moment.replace(hour=hour, minute=int(minutes))
    return local + timedelta(seconds=float(seconds or 0)) - offset
