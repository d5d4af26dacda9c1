"""List a file's variables, and check one's structure before scipy reads it.

scipy.io's compiled reader trusts each element's type tag, and a damaged one crashes the process.
A version 5 file is a 128-byte header, then elements of (type, size, content), one a variable.
"""

import io
import math
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO, NamedTuple

from mllabs.support import limits

HEADER_BYTES = 128
MATRIX, COMPRESSED = 14, 15
PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
CELL, TEXT, SPARSE, NUMERIC, OPAQUE = 1, 4, 5, range(6, 16), 17  # array classes
KINDS = {CELL: "cell", 2: "struct", TEXT: "char", SPARSE: "sparse", 16: "function"}
COMPLEX_FLAG = 0x800


class Variable(NamedTuple):
    name: str
    shape: tuple[int, ...]
    kind: str  # one of KINDS, "numeric" or "object"
    start: int = 0  # of its element in a version 5 file


class NotPlain(ValueError):
    """A sound variable, of a form that is not read."""


def variables(file: BinaryIO) -> Iterator[Variable]:
    """Of a version 5 file. scipy's own list fails on a table, or on a string, anywhere in it."""
    order = _byte_order(file.read(HEADER_BYTES))
    while tag := file.read(8):
        (kind, size), start = _tag(tag, order), file.tell() - 8
        head = tag + file.read(min(size, 4096))
        head = zlib.decompressobj().decompress(head[8:], 4096) if kind == COMPRESSED else head
        parts = (bytes(content) for _, content in _elements(memoryview(head)[8:], order))
        array_class = struct.unpack_from(order + "I", next(parts))[0] & 0xFF
        shape = () if array_class == OPAQUE else _shape(next(parts), order)
        name = KINDS.get(array_class, "numeric" if array_class in NUMERIC else "object")
        yield Variable(next(parts).decode("latin-1"), shape, name, start)
        file.seek(start + 8 + size)


def checked_variable(file: BinaryIO, start: int) -> BinaryIO:
    """A file of just the variable that starts here, unpacked, or else a ValueError."""
    order = _byte_order(header := file.read(HEADER_BYTES))
    file.seek(start)
    kind, size = _tag(tag := file.read(8), order)
    if kind == COMPRESSED:
        unpacker = zlib.decompressobj()
        element = unpacker.decompress(file.read(size), 2 * limits.FILE_BYTES)
        if not unpacker.eof:
            raise ValueError("a variable is cut short, or too large")
    else:
        element = tag + file.read(size)
    content = memoryview(element)[8:]
    _check_matrix(content, order, inside_cell=False)
    return io.BytesIO(b"".join([header, struct.pack(order + "2I", MATRIX, len(content)), content]))


def _byte_order(header: bytes) -> str:
    return "<" if header[-2:] == b"IM" else ">"


def _tag(tag: bytes, order: str) -> tuple[int, int]:
    """Octave counts four bytes too many for three or four characters in a column."""
    kind, size = struct.unpack(order + "2I", tag)
    return kind, size if kind == COMPRESSED else size // 8 * 8


def _shape(dimensions: bytes | memoryview, order: str) -> tuple[int, ...]:
    return struct.unpack(f"{order}{len(dimensions) // 4}i", dimensions)


def _elements(data: memoryview, order: str) -> Iterator[tuple[int, memoryview]]:
    while data:
        kind, size = struct.unpack_from(order + "2I", data)
        start = 8
        if kind >> 16:  # up to four bytes share the tag
            kind, size, start = kind & 0xFFFF, kind >> 16, 4
        if start + size > (len(data) if start == 8 else 8):
            raise ValueError("an element is cut short")
        yield kind, data[start : start + size]
        data = data[(start + size + 7) // 8 * 8 :]


def _check_matrix(content: memoryview, order: str, inside_cell: bool) -> None:
    (_, flags), (_, dimensions), _, *parts = _elements(content, order)
    (word, _), types = struct.unpack(order + "2I", flags), {kind for kind, _ in parts}
    array_class, imaginary = word & 0xFF, bool(word & COMPLEX_FLAG)
    shape = _shape(dimensions, order)
    if not types <= {*PLAIN_TYPES, MATRIX} or min(shape) < 0:
        raise ValueError("an element has an unknown type or size")
    if array_class == CELL and not inside_cell:
        is_plain = types == {MATRIX} and len(parts) == math.prod(shape)
        for _, cell in parts:
            _check_matrix(cell, order, inside_cell=True)
    elif MATRIX in types and (array_class in NUMERIC or array_class in (TEXT, SPARSE)):
        raise ValueError("a matrix holds another")
    else:
        expected = {TEXT: 1, SPARSE: 3}.get(array_class, 1 if array_class in NUMERIC else -2)
        is_plain = len(parts) == expected + imaginary
    if not is_plain or (inside_cell and math.prod(shape) > 1000):
        raise NotPlain
