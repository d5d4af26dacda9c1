"""Text into tokens, and tokens into counts."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from mllabs.support.arrays import Matrix, csr, side_by_side
from mllabs.tables.letters import HAN_AND_KANA, THAI_AND_KIN, fold_case

Tokenizer = Callable[[str], list[str]]
SHORT_NUMBER = 4  # digits, as in a year or a status code
RUN = "~"  # starts a token that is a run of letters in a word
_UNSPACED = HAN_AND_KANA + THAI_AND_KIN
_INVISIBLE = str.maketrans({"’": "'", "\xad": "", "\u200b": " ", "\ufe0f": "", "\ufeff": ""})
_DIGITS_TO_ZERO = str.maketrans("123456789’", "000000000'")


def tokenize(text: str, short_number: int = 0) -> list[str]:
    """Words in lower case, each symbol alone, and numbers by their shape.

    A price or a phone number rarely repeats, but its shape does. One of up to `short_number`
    digits counts as itself too. A script without spaces gives its letters, and short runs of them.

    >>> tokenize("Won £150! Call 08712", 4), tokenize("很好吃")
    (['won', '£', '000', '150', '!', 'call', '00000'], ['很', '好', '吃', '很好', '好吃'])
    """
    text = fold_case(text if text.isascii() else text.translate(_INVISIBLE), "NFKC")
    tokens = []
    for word, number, run in _pieces(text.isascii()).findall(text):
        if word:
            tokens.append(word)
        else:
            tokens += _number_tokens(number, short_number) if number else _letter_runs(run)
    return tokens


def _number_tokens(digits: str, short_number: int) -> list[str]:
    shape = "0" * len(digits)
    is_telling = len(digits) <= short_number and int(digits)
    return [shape, str(int(digits)).zfill(len(digits))] if is_telling else [shape]


def _letter_runs(run: str) -> list[str]:
    """Runs of up to two characters, or of three in an alphabet."""
    letters = re.findall(f".[{_marks()}]*", run)
    lengths = (1, 2, 3) if re.match(f"[{THAI_AND_KIN}]", run) else (1, 2)
    return ["".join(letters[i : i + n]) for n in lengths for i in range(len(letters) - n + 1)]


@cache
def _pieces(is_ascii: bool) -> re.Pattern[str]:
    """Its groups are a word or a symbol, a number, and a run of a script without spaces."""
    if is_ascii:
        return re.compile(r"([a-z]+(?:'[a-z]+)?|[^\s\d])|(\d+)()")
    word = rf"(?:[^\W\d_{_UNSPACED}][{_marks()}\u200c\u200d]*)+"
    return re.compile(rf"({word}(?:'{word})?|[^\s\d{_UNSPACED}])|(\d+)|([{_UNSPACED}]+)")


@cache
def _marks() -> str:
    """Accents and vowel signs, which belong to the letter before them, though \\w omits them."""
    characters = map(chr, range(0x300, 0x12000))
    return "".join(c for c in characters if unicodedata.category(c)[0] == "M")


def _shapes(text: str) -> list[str]:
    """How the models of format versions 1 and 2 cut text."""
    letter = r"[^\W\d\u3040-\u30ff\u4e00-\u9fff]"
    return re.findall(
        rf"{letter}+(?:'{letter}+)?|\d+|\S", text.casefold().translate(_DIGITS_TO_ZERO)
    )


class Bag(NamedTuple):
    """counts[i, j] is how often text i has words[j]. The words are sorted."""

    counts: Matrix
    words: list[str]

    def respelled(self, respell: Callable[[str], str | None]) -> Bag:
        """Words that get one spelling merge, and those that get None go."""
        merge = count_tokens([filter(None, [respell(word)]) for word in self.words])
        counts = self.counts @ merge.counts
        counts.sort_indices()
        return Bag(counts, merge.words)


def count_tokens(texts: Sequence[Iterable[str]]) -> Bag:
    token_lists = [list(tokens) for tokens in texts]
    tokens = list(chain.from_iterable(token_lists))
    words = sorted(set(tokens))
    position = dict(zip(words, range(len(words)), strict=True))
    columns = np.fromiter(map(position.__getitem__, tokens), np.int32, len(tokens))
    starts = np.cumsum([0, *map(len, token_lists)], dtype=np.int32)
    counts = csr((np.ones(len(tokens)), columns, starts), shape=(len(texts), len(words)))
    counts.sum_duplicates()
    return Bag(counts, words)


def bag_of_words(texts: Sequence[str], tokenizer: Tokenizer = tokenize) -> Bag:
    return count_tokens(list(map(tokenizer, texts)))


def words_of(text: str) -> list[str]:
    return tokenize(text, SHORT_NUMBER)


def bag_of_phrases(texts: Sequence[str]) -> Bag:
    """Words, pairs of them with a space between, and each word's runs of letters. So "loved" shares
    something with "love", and "not good" need not be good."""
    cut = list(map(words_of, texts))
    words = count_tokens(cut)
    pairs = count_tokens([map(" ".join, pairwise(tokens)) for tokens in cut])
    runs = count_tokens(list(map(_runs_in, words.words)))
    counts = side_by_side([words.counts, pairs.counts, words.counts @ runs.counts])
    tokens = [*words.words, *pairs.words, *runs.words]
    order = sorted(range(len(tokens)), key=tokens.__getitem__)
    return Bag(csr(counts[:, order].sorted_indices()), [tokens[place] for place in order])


def _runs_in(word: str) -> list[str]:
    marked = f"<{word}>" * (len(word) > 1)
    return [RUN + marked[i : i + n] for n in (3, 4, 5) for i in range(len(marked) - n + 1)]


def token_kind(token: str) -> int:
    """0 for a word, 1 for a pair, and 2 for a run of letters."""
    return 1 if " " in token else 2 * (len(token) > 1 and token.startswith(RUN))


# A saved model names its tokenizer, so another way to cut text needs another name.
TOKENIZERS: dict[str, Callable[[Sequence[str]], Bag]] = {
    "words": partial(bag_of_words, tokenizer=words_of),
    "phrases": bag_of_phrases,
    "shapes": partial(bag_of_words, tokenizer=_shapes),
}


def used_columns(counts: Matrix) -> list[int]:
    """The columns that these rows use: fitted on training rows, this is the vocabulary."""
    used: list[int] = np.flatnonzero(np.bincount(counts.indices)).tolist()
    return used
