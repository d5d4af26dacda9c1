"""Check a variable's structure before scipy reads it.

scipy.io's compiled reader trusts each element's type tag, and a damaged one crashes the process.
A version 5 file is a 128-byte header, then elements of (type, size, content), one a variable.
"""

import io
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from mllabs.support import limits

HEADER_BYTES = 128
MATRIX, COMPRESSED = 14, 15
PLAIN_TYPES = {1, 2, 3, 4, 5, 6, 7, 9, 12, 13, 16, 17, 18}
CELL, TEXT, SPARSE, NUMERIC = 1, 4, 5, range(6, 16)  # array classes
COMPLEX_FLAG = 0x800


def checked_variable(file: BinaryIO, position: int) -> BinaryIO:
    """A file of just the variable at this position, unpacked, or else a ValueError."""
    header = file.read(HEADER_BYTES)
    if 0 in header[:4]:  # version 4 has no tags, and scipy reads it in Python
        return file
    order = "<" if header[-2:] == b"IM" else ">"
    for _ in range(position):
        file.seek(struct.unpack(order + "2I", file.read(8))[1], io.SEEK_CUR)
    tag = file.read(8)
    kind, size = struct.unpack(order + "2I", tag)
    if kind == COMPRESSED:
        unpacker = zlib.decompressobj()
        element = unpacker.decompress(file.read(size), 2 * limits.FILE_BYTES)
        if not unpacker.eof:
            raise ValueError("a variable is cut short, or too large")
    else:
        element = tag + file.read(size)
    _check_matrix(next(_elements(memoryview(element), order))[1], order, inside_cell=False)
    return io.BytesIO(header + element)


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
    shape = struct.unpack(order + "2i", dimensions)
    if array_class == CELL and not inside_cell:
        sound = types == {MATRIX} and len(parts) == shape[0] * shape[1]
        for _, cell in parts:
            _check_matrix(cell, order, inside_cell=True)
    else:
        expected = {TEXT: 1, SPARSE: 3}.get(array_class, 1 if array_class in NUMERIC else -2)
        sound = types <= PLAIN_TYPES and len(parts) == expected + imaginary
    if not sound or min(shape) < 0 or (inside_cell and max(shape) > 1000):
        raise ValueError("a variable is not a plain matrix")
