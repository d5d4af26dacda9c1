"""What differs between scripts: letter case, and whether spaces part the words."""

import re
import unicodedata

# The scripts that put no space between words, as ranges of a character class
HAN_AND_KANA = (
    "\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
)
THAI_AND_KIN = "\u0e01-\u0e3a\u0e40-\u0e4e\u0e81-\u0ecd\u0f40-\u0fbc\u1000-\u103f\u1780-\u17d3"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001f3fa\U0001f400-\U0001faff"
_LETTERS_IN_A_WORD = {"\u3400-\u9fff": 2, "\u3040-\u30ff": 3, THAI_AND_KIN: 4, _EMOJI: 1}
COUNTED_CHARACTERS = 1000
_TURKISH = str.maketrans("İı", "ii")


def fold_case(text: str, form: str = "NFC") -> str:
    """Equal whatever the case, and however accents are composed. Turkish pairs I with ı and İ with
    i, and English I with i, so those four are one letter.

    >>> fold_case("KIRMIZI İYİ") == fold_case("kırmızı iyi")
    True
    """
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize(form, text)  # type: ignore[arg-type]
    return text.translate(_TURKISH).casefold().replace("i\u0307", "i")


def word_count(text: str) -> float:
    """About how many words the text has, or the start of a long one.

    >>> word_count("a good film"), word_count("今天的饭很好吃")
    (3, 3.5)
    """
    spaced = len((text := text[:COUNTED_CHARACTERS]).split())
    if text.isascii():
        return spaced
    runs = ((re.findall(f"[{letters}]", text), n) for letters, n in _LETTERS_IN_A_WORD.items())
    return max(spaced, sum(len(found) / n for found, n in runs))
