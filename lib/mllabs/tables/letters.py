"""What differs between scripts: letter case, and whether spaces part the words."""

import unicodedata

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
