"""The Enron layout: a vocabulary, and for each split its documents and their labels.

A document is its id on one line, then a line `word_id count` for each word, then a line `#`.
"""

import codecs
import re
from pathlib import Path
from typing import NamedTuple

import numpy as np

from mllabs.parsers.text import read_bytes
from mllabs.support import limits
from mllabs.support.arrays import Ints, Matrix, csr
from mllabs.support.errors import FileError, quoted
from mllabs.support.parallel import in_parallel

VOCABULARY = "ind_to_vocab.txt"
SPLITS = "train", "val", "sampled_test"
FILES = [
    VOCABULARY,
    *(f"{split}_{part}.txt" for split in SPLITS for part in ("features", "labels")),
]

_DIGITS = b"0123456789"
_LARGEST = 10**15  # exact as a float, and far from where parsing saturates
_END = -1  # stands for `#` among the numbers


class Documents(NamedTuple):
    """Document i has words[starts[i]:starts[i + 1]], with the counts beside them."""

    ids: Ints
    starts: Ints
    words: Ints
    counts: Ints


class Split(NamedTuple):
    counts: Matrix  # (documents, vocabulary), sparse
    labels: Ints  # 0 for ham, 1 for spam


def read_corpus(folder: Path) -> list[Split]:
    """The training, validation and test splits."""
    paths = [folder / f"{split}_features.txt" for split in SPLITS]
    known = np.sort(_vocabulary_ids(folder / VOCABULARY))
    splits = []
    for split, path, documents in zip(
        SPLITS, paths, in_parallel(read_documents, paths), strict=True
    ):
        columns = _columns(documents.words, known, path)
        arrays = documents.counts.astype(float), columns, documents.starts.astype(np.int32)
        labels = read_labels(folder / f"{split}_labels.txt", documents.ids)
        splits.append(Split(csr(arrays, shape=(len(labels), len(known))), labels))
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
    if len(np.unique(documents.ids)) < len(documents.ids):
        values, uses = np.unique(documents.ids, return_counts=True)
        raise FileError(path, f"document id {values[uses.argmax()]} is used more than once")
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
    return FileError(
        path, f"expected {wanted}, found {quoted(line.decode(errors='replace'))}", number
    )


def _vocabulary_ids(path: Path) -> Ints:
    data = b"\n" + _content(path)
    if stray := re.search(rb"\n(?![ \t]*(?:[0-9]{1,15}(?![^ \t\n])|\n|\Z)).*", data):
        number = data.count(b"\n", 0, stray.start()) + 1
        raise _unexpected(path, "a word id and its word", stray[0][1:], number)
    found = re.findall(rb"\n[ \t]*([0-9]+)", data)
    if not found:
        raise FileError(path, "the vocabulary is empty")
    ids = np.fromstring(b" ".join(found), np.int64, sep=" ")
    if ids.max() >= limits.COLUMNS:
        raise FileError(path, f"word id {ids.max()} is above the limit of {limits.COLUMNS:,}")
    if (uses := np.bincount(ids)).max() > 1:
        raise FileError(path, f"word id {uses.argmax()} is listed more than once")
    return ids


def _parse_clean(data: bytes) -> Documents | None:
    """All numbers in one call. None unless the text is exactly in the layout."""
    skeleton = data.translate(None, _DIGITS)
    if not skeleton.endswith(b"#\n") or skeleton.translate(None, b" \n#"):
        return None
    spaced = data.replace(b"\n#\n", b"\n%d\n" % _END)
    if b"#" in spaced:
        return None
    numbers = np.fromstring(spaced, np.int64, sep=" ")
    ends = np.flatnonzero(numbers == _END)
    firsts = np.append(0, ends[:-1] + 1)
    lengths, odd = np.divmod(ends - firsts - 1, 2)
    if odd.any() or numbers.max() >= _LARGEST:
        return None
    # With the digits gone, the spaces and line ends must be just those that these lengths imply.
    if skeleton != b"".join([b"\n" + b" \n" * length + b"#\n" for length in lengths.tolist()]):
        return None
    is_pair = np.ones(len(numbers), bool)
    is_pair[firsts] = is_pair[ends] = False
    pairs = numbers[is_pair]
    return Documents(numbers[firsts], np.append(0, lengths.cumsum()), pairs[::2], pairs[1::2])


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
        return words.astype(np.int32)
    columns = np.searchsorted(known, words).clip(max=len(known) - 1)
    if (outside := known[columns] != words).any():
        word = words[outside.argmax()]
        lines = enumerate(map(bytes.split, _lines(path)), 1)
        number = next(n for n, fields in lines if len(fields) == 2 and int(fields[0]) == word)
        raise FileError(path, f"word id {word} is not in the vocabulary", number)
    return columns.astype(np.int32)
