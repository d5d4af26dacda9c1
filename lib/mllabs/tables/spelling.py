"""What a cell's spelling means: a number, a date, a missing value or a word."""

import re
from functools import cache

MISSING = ("", "?")
MISSING_NUMBER = ("na", "n/a", "nan", "#n/a")  # in any letter case; in a text column, categories

PLAIN_NUMBER = re.compile(r"[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?")
CURRENCY = r"(?:[A-Z]{0,2}\$|[€£¥₹₽₩₺]|\b(?:USD|EUR|GBP|CHF|zł|Kč|kr)\b)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = (
    r"(?i)(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
    r"(?:\d{4}([-/.])\d\d?\1\d\d?\.?|(?:0[1-9]|1[0-2])[./](?:19|20)\d\d|\d\d?([-/])\d\d?\2(?:\d\d){1,2}"
    r"|[0-3]?\d\. ?[01]?\d\. ?[12]\d{3}|[0-3]\d\.(?:0[1-9]|1[0-2])\.\d\d"  # 1.2.10 is a version
    rf"|\d\d?[a-z.]{{0,2}}[- ]{_MONTH},?[- ]\d{{2,4}}|{_MONTH} \d\d?[a-z]{{0,2}},? \d{{4}})"
    r"(?:,?[ T]\d\d?:\d\d.{0,24})?"
)
# What a spreadsheet would run as a formula, behind any apostrophes that already guard it.
_FORMULA = r"(?s)'*(?:[=@\t\r]|[+-].)"


def read_number(text: str, decimal_mark: str = ".") -> float | None:
    """The number that a person means, or None.

    >>> read_number("1,234.5"), read_number("1.234,5 €", ","), read_number("12%")
    (1234.5, 1234.5, 0.12)
    >>> read_number("$  (3.50)"), read_number("$-")
    (-3.5, 0.0)
    """
    if decimal_mark == "." and PLAIN_NUMBER.fullmatch(text):
        return float(text)
    if len(text) > 100 or not re.search(r"\d|-$|^-", text):
        return None
    if not text.isascii():  # the digits of any script
        text = re.sub(r"\d", lambda digit: str(int(digit[0])), text.replace("−", "-"))
    text = re.sub(rf"\s*{CURRENCY}\s*", "$", text)
    if text in ("$-", "-$"):  # an accountant's zero
        return 0.0
    text = re.sub(r"^(\$?)\((.*)\)(\$?)$", r"-\1\2\3", text)  # and negative
    found = _formatted_number(decimal_mark).fullmatch(text)
    if not found or (found["sign"] and found["inner_sign"]):
        return None
    whole = "".join(filter(str.isdigit, found["whole"]))
    exponent = int(found["exponent"] or 0) - 2 * (found["unit"] == "%")
    sign = found["sign"] or found["inner_sign"]
    return float(f"{sign}0{whole}.{found['fraction'] or 0}e{exponent}")


@cache
def _formatted_number(decimal_mark: str) -> re.Pattern[str]:
    group = "[" + {".": ",", ",": "."}[decimal_mark] + " '’\xa0\u202f]"
    lakhs = "[1-9][0-9]?(?:,[0-9]{2})+,[0-9]{3}|" * (decimal_mark == ".")  # as in India
    return re.compile(
        r"(?P<sign>[+-]?)\$?(?P<inner_sign>-?)(?=[.,]?[0-9])"
        rf"(?P<whole>[1-9][0-9]{{0,2}}(?:{group}[0-9]{{3}})+|{lakhs}[0-9]*)"
        rf"(?:[{decimal_mark}](?P<fraction>[0-9]*))?(?:[eE](?P<exponent>[+-]?[0-9]{{1,4}}))?"
        r"\s?(?P<unit>[%$]?)"
    )


def is_number(text: str) -> bool:
    return read_number(text) is not None or read_number(text, ",") is not None


def tidy(cell: str) -> str | None:
    """The cell without padding, or None if it is missing."""
    return None if (cell := cell.strip()) in MISSING else cell


def is_missing_number(text: str) -> bool:
    return text in MISSING or text.lower() in MISSING_NUMBER


def is_date(text: str) -> bool:
    return any(map(str.isdigit, text[:16])) and re.fullmatch(_DATE, text) is not None


def natural_order(values: list[str]) -> list[str]:
    """Numbers by value, and words alphabetically whatever their case."""
    if all(read_number(value) is not None for value in values):
        return sorted(values, key=lambda value: (read_number(value), value))
    return sorted(values, key=lambda value: (value.casefold(), value))


def guard_formula(text: str) -> str:
    """The cell with an apostrophe in front, if a spreadsheet would otherwise run it."""
    return "'" + text if re.match(_FORMULA, text) and not PLAIN_NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    """The reverse. A word between two apostrophes, such as '-1', is quoted and not guarded."""
    guarded = text.startswith("'") and re.match(_FORMULA, text)
    return text[1:] if guarded and not re.fullmatch(r"'[^'\s]*'", text) else text
