"""Text into tokens, and tokens into counts."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np

from mllabs.support.arrays import Matrix, csr

_LETTER = r"[^\W\d\u3040-\u30ff\u4e00-\u9fff]"  # Chinese and Japanese go by single characters
_TOKEN = re.compile(rf"{_LETTER}+(?:'{_LETTER}+)?|\d+|\S")
_DIGITS_TO_ZERO = str.maketrans("123456789’", "000000000'")


def tokenize(text: str) -> list[str]:
    """Words in lower case, each symbol alone, and numbers by their shape.

    A price or a phone number rarely repeats, but its shape does.

    >>> tokenize("Won £150! Call 08712")
    ['won', '£', '000', '!', 'call', '00000']
    """
    return _TOKEN.findall(text.casefold().translate(_DIGITS_TO_ZERO))


# A saved model names its tokenizer, so another way to cut text needs another name.
TOKENIZERS = {"shapes": tokenize}


class Bag(NamedTuple):
    """counts[i, j] is how often text i has words[j]. The words are sorted."""

    counts: Matrix
    words: list[str]

    def respelled(self, respell: Callable[[str], str | None]) -> "Bag":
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


def bag_of_words(texts: Sequence[str], tokenizer: str = "shapes") -> Bag:
    return count_tokens(list(map(TOKENIZERS[tokenizer], texts)))


def used_columns(counts: Matrix) -> list[int]:
    """The columns that these rows use: fitted on training rows, this is the vocabulary."""
    used: list[int] = np.flatnonzero(np.bincount(counts.indices)).tolist()
    return used
