"""When two spellings are one name or one category."""

import re
import unicodedata
from collections import Counter, defaultdict

from mllabs.tables.letters import fold_case
from mllabs.tables.spelling import PLAIN_NUMBER

_INITIALS = {"y", "n"}, {"t", "f"}, {"m", "f"}


def match_key(text: str) -> str:
    """Equal for spellings that may be one: in case, accents' composition, padding or a whole
    number's form. `category_keys` decides whether they are.

    >>> [match_key(text) for text in (" Spam", "1.0", "TRUE", "3.10", "042")]
    ['spam', '1', '1', '3.10', '042']
    """
    text = fold_case(_bare(text))
    if whole := re.fullmatch(r"\+?(-?(?:0|[1-9][0-9]*))(?:\.0*)?", text):
        return "0" if whole[1] == "-0" else whole[1]
    # numpy.savetxt writes 1 as 1.000000000000000000e+00, while 1E5 may well be a code.
    if PLAIN_NUMBER.fullmatch(text) and re.search(r"\.[0-9]*e[+-]", text) and float(text) % 1 == 0:
        return str(int(float(text)))
    return {"true": "1", "false": "0"}.get(text, text)


def name_key(name: str) -> str:
    """Equal for "Sepal Length", "sepal_length" and "Sepal.Length"."""
    return match_key(re.sub(r"(?<=\w)[_.-](?=[^\W\d])", " ", name))


def category_keys(texts: list[str]) -> list[str]:
    """For one column's spellings, keys that are equal where they are plainly one category.

    >>> category_keys(["Spam", "SPAM", "no", "No"]), category_keys(["AA", "Aa", "mW", "MW"])
    (['spam', 'spam', 'no', 'no'], ['AA', 'Aa', 'mW', 'MW'])
    """
    keys = [match_key(text) for text in texts]
    if len(distinct := set(keys)) == len(keys):
        return keys
    spellings = defaultdict(list)
    for text, key in zip(texts, keys, strict=True):
        spellings[key].append(text)
    short = {key for key in distinct if _is_short(key)}
    has_codes = (len(short) > 1 or short == distinct) and distinct not in _INITIALS
    has_fractions = any(re.fullmatch(r"-?[0-9]*\.[0-9]+", key) for key in distinct)

    def may_differ(key: str) -> bool:
        if PLAIN_NUMBER.fullmatch(key):
            return has_fractions  # 250.0 and 250.00 are two diagnoses, beside 250.01
        is_code = (has_codes and key in short) or re.fullmatch(r"((\D)\2+)+", key)
        lettered = {_bare(text)[1:].lower() for text in spellings[key] if not text.isupper()}
        if len(lettered) > 1:  # kır and kir are two words, and KIR either
            return True
        return bool(is_code) or not all(map(_is_usually_cased, spellings[key]))

    apart = {key for key, alike in spellings.items() if len(alike) > 1 and may_differ(key)}
    return [_bare(t) if key in apart else key for t, key in zip(texts, keys, strict=True)]


def _is_short(key: str) -> bool:
    return 0 < sum(map(str.isalpha, key)) <= 2


def _is_usually_cased(text: str) -> bool:
    words = re.findall(r"[^\W\d_]+", text)
    return all(word[1:] == word[1:].lower() or word.isupper() for word in words)


def _bare(text: str) -> str:
    """Without padding or a final full stop, as after each label of UCI's adult.test."""
    if not text.isascii():  # full-width letters are plain ones, but m² is not m2
        text = re.sub("[\uff01-\uffef]+", lambda wide: unicodedata.normalize("NFKC", wide[0]), text)
    text = " ".join(unicodedata.normalize("NFC", text).replace("−", "-").split())
    return text.removesuffix(".") if text[-2:-1].isalnum() else text


def positions_among(texts: list[str], values: list[str]) -> list[int]:
    """Where each of a new file's spellings is among the training values, or -1. It matches another
    spelling if the two are plainly one, or if neither file tells any such pair apart.

    >>> positions_among(["M", "SPAM"], ["spam", "m"]), positions_among(["aa"], ["AA", "Aa"])
    ([1, 0], [-1])
    """
    position = {value: code for code, value in enumerate(values)}
    if position.keys() >= set(texts):
        return [position[text] for text in texts]
    spellings = list(dict.fromkeys([*values, *texts]))
    loose = [[match_key(text) for text in part] for part in (values, texts)]
    if all(len(set(keys)) == len(keys) for keys in loose):
        value_keys, text_keys = loose
    else:
        key_of = dict(zip(spellings, category_keys(spellings), strict=True))
        value_keys, text_keys = ([key_of[text] for text in part] for part in (values, texts))
    counts = Counter(value_keys)
    by_key = {key: code for code, key in enumerate(value_keys) if counts[key] == 1}
    return [position.get(t, by_key.get(key, -1)) for t, key in zip(texts, text_keys, strict=True)]
