"""The SMS assignment's ways to normalise words: stems, lemmas and stop words."""

from collections.abc import Callable
from functools import cache

# Function words only. The usual lists also drop "free", "call" and "won", which mark spam.
_FUNCTION_WORDS = """
    a am an and are as at be been but by did do does for from had has have he her him his i if in
    into is it its me my of on or our she so than that the their them then there these they this
    those to us was we were what when which who with you your
"""
STOP_WORDS = frozenset(_FUNCTION_WORDS.split())


@cache
def stem(word: str) -> str:
    import snowballstemmer

    return str(snowballstemmer.stemmer("english").stemWord(word))


@cache
def lemma(word: str) -> str:
    import simplemma

    return str(simplemma.lemmatize(word, lang="en")).casefold() if word.isalpha() else word


NORMALIZATIONS: dict[str, Callable[[str], str]] = {
    "none": str,
    "stem": stem,
    "lemma": lemma,
    "both": lambda word: stem(lemma(word)),
}


def normalizer(normalization: str, keep_stop_words: bool) -> Callable[[str], str | None]:
    """A word's new spelling, or None where it is dropped."""
    normalize = NORMALIZATIONS[normalization]
    return lambda word: normalize(word) if keep_stop_words or word not in STOP_WORDS else None
