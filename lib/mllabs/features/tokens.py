"""Text into tokens, and tokens into counts."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from itertools import count, pairwise, repeat

import numpy as np

from mllabs.support.arrays import Ints, Matrix, csr, side_by_side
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
    if text.isascii() and text.isalpha():
        return [text.lower()]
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


@dataclass
class Bag:
    """counts[i, j] is how often text i has words[j]. The words are sorted."""

    counts: Matrix
    words: list[str]

    @cached_property
    def _positions(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    def among(self, vocabulary: list[str], texts: Ints) -> Matrix:
        """The counts of these texts, with a column for each word of the vocabulary."""
        own = np.fromiter(map(self._positions.get, vocabulary, repeat(-1), strict=False), np.int32)
        new_columns = np.full(len(self.words) + 1, -1, np.int32)
        new_columns[own] = np.arange(len(vocabulary))
        counts = self.counts[texts]
        known = (columns := new_columns[counts.indices]) >= 0
        starts = np.append(0, np.cumsum(known))[counts.indptr].astype(counts.indptr.dtype)
        return csr(
            (counts.data[known], columns[known], starts), shape=(len(texts), len(vocabulary))
        )

    def respelled(self, respell: Callable[[str], str | None]) -> Bag:
        """Words that get one spelling merge, and those that get None go."""
        return self.recut(lambda word: filter(None, [respell(word)]))

    def recut(self, cut: Callable[[str], Iterable[str]]) -> Bag:
        """With the tokens that each word is cut into, in its place."""
        pieces = count_tokens(map(cut, self.words))
        return Bag((self.counts @ pieces.counts).sorted_indices(), pieces.words)


def count_tokens(texts: Iterable[Iterable[str]]) -> Bag:
    """Only the numbers of the tokens are kept, so that no text's strings outlive it."""
    numbers, columns, starts = defaultdict[str, int](count().__next__), array("i"), [0]
    for tokens in texts:
        columns.extend(map(numbers.__getitem__, tokens))
        starts.append(len(columns))
    words = sorted(numbers)
    ranks = np.empty(len(words), np.int32)
    ranks[list(map(numbers.__getitem__, words))] = np.arange(len(words))
    cells = np.ones(len(columns)), ranks[np.asarray(columns)], np.array(starts, np.int32)
    counts = csr(cells, shape=(len(starts) - 1, len(words)))
    counts.sum_duplicates()
    return Bag(counts, words)


def bag_of_words(texts: Sequence[str], tokenizer: Tokenizer = tokenize) -> Bag:
    """No token spans a space, so each stretch between spaces is cut only once."""
    stretches = count_tokens(text.split(" ") for text in texts)
    return stretches.recut(tokenizer)


def words_of(text: str) -> list[str]:
    return tokenize(text, SHORT_NUMBER)


def bag_of_phrases(texts: Sequence[str]) -> Bag:
    """Words, pairs of them with a space between, and each word's runs of letters. So "loved" shares
    something with "love", and "not good" need not be good."""
    cut = list(map(words_of, texts))
    words = count_tokens(cut)
    pairs = count_tokens([map(" ".join, pairwise(tokens)) for tokens in cut])
    runs = words.recut(_runs_in)
    counts = side_by_side([words.counts, pairs.counts, runs.counts])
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
