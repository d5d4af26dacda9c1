"""The Enron layout: a vocabulary, and for each split its documents and their labels.

A document is its id on one line, then a line `word_id count` for each word, then a line `#`.
"""

import codecs
import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from mllabs.kernels.parallel import in_parallel
from mllabs.parsers.text import read_bytes
from mllabs.support import limits
from mllabs.support.arrays import Floats, Ints, Matrix, csr
from mllabs.support.errors import FileError, quoted

VOCABULARY = "ind_to_vocab.txt"
SPLITS = "train", "val", "sampled_test"
FILES = [VOCABULARY, *(f"{s}_{part}.txt" for s in SPLITS for part in ("features", "labels"))]

_DIGITS = b"0123456789"
_PIECE_BYTES = 2**19
_LARGEST = 10**15  # exact as a float, and far from where parsing saturates


class Documents(NamedTuple):
    """The words of all documents in a row, with the counts beside them."""

    ids: Ints
    lengths: Ints
    words: Ints
    counts: Floats

    @property
    def starts(self) -> Ints:
        return np.append(0, self.lengths.cumsum())


class Mails(NamedTuple):
    counts: Matrix  # (documents, vocabulary), sparse
    labels: Ints  # 0 for ham, 1 for spam


def read_corpus(folder: Path) -> list[Mails]:
    """The training, validation and test splits."""
    paths = [folder / f"{split}_features.txt" for split in SPLITS]

    def read_the_rest() -> Ints:
        import_module("scipy.sparse")  # as slow as the parsing, which lets other threads run
        return np.sort(_vocabulary_ids(folder / VOCABULARY))

    jobs: list[Callable[[], Any]] = [read_the_rest, *(partial(read_documents, p) for p in paths)]
    known, *parsed = in_parallel(lambda job: job(), jobs)
    splits = []
    for split, path, documents in zip(SPLITS, paths, parsed, strict=True):
        arrays = documents.counts, _columns(documents.words, known, path), documents.starts
        labels = read_labels(folder / f"{split}_labels.txt", documents.ids)
        splits.append(Mails(csr(arrays, shape=(len(labels), len(known))), labels))
    return splits


def read_vocabulary(path: Path) -> dict[int, str]:
    """Each word by its id. Words hold control characters, so lines are split as bytes."""
    words = [(line.split(None, 1)[1:] or [b""])[0] for line in _lines(path) if line.strip()]
    ids = _vocabulary_ids(path).tolist()
    return {i: word.decode(errors="replace") for i, word in zip(ids, words, strict=True)}


def read_documents(path: Path) -> Documents:
    documents = _parse_clean(_content(path)) or _parse_clean(_cleaned(path))
    if documents is None:
        raise FileError(path, "there is no document")
    ids = np.sort(documents.ids)
    if len(repeated := ids[1:][ids[1:] == ids[:-1]]):
        raise FileError(path, f"document id {repeated[0]} is used more than once")
    return documents


def read_labels(path: Path, document_ids: Ints) -> Ints:
    """Each document's label, matched by id."""
    by_id: dict[int, int] = {}
    for number, line in enumerate(_lines(path), 1):
        if fields := line.split():
            if len(fields) != 2 or not _is_whole(fields[0]) or fields[1] not in (b"0", b"1"):
                raise _unexpected(path, "a document id and a label, 0 or 1", line, number)
            label = int(fields[1])
            if by_id.setdefault(int(fields[0]), label) != label:
                raise FileError(path, f"document {int(fields[0])} has two labels", number)
    try:
        labels = np.array([by_id.pop(document) for document in document_ids.tolist()])
    except KeyError as error:
        raise FileError(path, f"document {error} has no label") from None
    if by_id:  # most likely the features file is cut short
        raise FileError(path, f"document {min(by_id)} has a label, but is not in the features file")
    return labels


def _content(path: Path) -> bytes:
    data = read_bytes(path).removeprefix(codecs.BOM_UTF8)
    return data.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in data else data


def _lines(path: Path) -> list[bytes]:
    return _content(path).split(b"\n")


def _is_whole(field: bytes) -> bool:
    return field.isdigit() and len(field) <= 15


def _unexpected(path: Path, wanted: str, line: bytes, number: int) -> FileError:
    found = quoted(line.decode(errors="replace"))
    return FileError(path, f"expected {wanted}, found {found}", number)


def _vocabulary_ids(path: Path) -> Ints:
    data = b"\n" + _content(path)
    found = re.findall(rb"\n([0-9]{1,15}) ", data)
    if len(found) != data.rstrip().count(b"\n"):  # some line is not plainly `id word`
        rows = [(number, line) for number, line in enumerate(data.split(b"\n")) if line.strip()]
        found = [line.split()[0] for _, line in rows]
        for (number, line), field in zip(rows, found, strict=True):
            if not _is_whole(field):
                raise _unexpected(path, "a word id and its word", line, number)
    if not found:
        raise FileError(path, "the vocabulary is empty")
    ids = np.fromstring(b" ".join(found), np.int64, sep=" ")
    if ids.max() >= limits.COLUMNS:
        raise FileError(path, f"word id {ids.max()} is above the limit of {limits.COLUMNS:,}")
    if (uses := np.bincount(ids)).max() > 1:
        raise FileError(path, f"word id {uses.argmax()} is listed more than once")
    return ids


def _parse_clean(data: bytes) -> Documents | None:
    """None unless the text is exactly in the layout. Small pieces stay in the cache."""
    pieces, start = [], 0
    while start < len(data):
        stop = data.find(b"#\n", start + _PIECE_BYTES) + 2
        stop = stop if stop > start + 1 else len(data)
        if (piece := _parse_piece(data[start:stop])) is None:
            return None
        pieces.append(piece)
        start = stop
    return Documents(*map(np.concatenate, zip(*pieces, strict=True))) if pieces else None


def _parse_piece(data: bytes) -> Documents | None:
    """All its numbers in one call."""
    # With the digits gone, a document of n words is a line end, n times " \n", and "#\n".
    skeleton = data.translate(None, _DIGITS)
    *bodies, tail = skeleton.split(b"#\n")
    if tail or not bodies or any(body != b"\n" + b" \n" * (len(body) // 2) for body in bodies):
        return None
    lengths = np.array([len(body) // 2 for body in bodies])
    numbers = np.fromstring(data.replace(b"#", b"0"), np.int64, sep=" ")
    ends = np.cumsum(2 * lengths + 2) - 1
    if len(numbers) != ends[-1] + 1 or numbers[ends].any() or numbers.max() >= _LARGEST:
        return None
    # A document is [id, word, count, ..., word, count, 0], so words stand at the odd places.
    is_word = np.ones(len(numbers) // 2, bool)
    is_word[ends // 2] = False
    words, counts = numbers[1::2][is_word], numbers[2::2][is_word[:-1]].astype(float)
    return Documents(numbers[ends - 2 * lengths - 1], lengths, words, counts)


def _cleaned(path: Path) -> bytes:
    """The file without blank lines or padding and with a final #, or an error for its line."""
    clean: list[bytes] = []
    inside = False
    for number, line in enumerate(_lines(path), 1):
        fields = line.split()
        if fields == [b"#"]:
            clean += fields * inside
            inside = False
        elif fields:
            if len(fields) != 1 + inside or not all(map(_is_whole, fields)):
                wanted = "a word id and its count, or #" if inside else "a document id"
                raise _unexpected(path, wanted, line, number)
            clean.append(b" ".join(fields))
            inside = True
    return b"\n".join([*clean, *[b"#"] * inside, b""])


def _columns(words: Ints, known: Ints, path: Path) -> Ints:
    """Each word's position among the sorted ids of the vocabulary."""
    if known[-1] == len(known) - 1 and words.max(initial=0) < len(known):
        return words
    columns = np.searchsorted(known, words).clip(max=len(known) - 1)
    if (outside := known[columns] != words).any():
        word = words[outside.argmax()]
        lines = enumerate(map(bytes.split, _lines(path)), 1)
        number = next(n for n, fields in lines if len(fields) == 2 and int(fields[0]) == word)
        raise FileError(path, f"word id {word} is not in the vocabulary", number)
    return columns
