"""A table's file as text. Only running text may hold bytes of another encoding, and only a few."""

from importlib import import_module
from pathlib import Path

from mllabs.parsers.reading import Reading
from mllabs.parsers.text import admit, decode, encoding_advice, line_at, not_encoded, read_bytes
from mllabs.support import limits
from mllabs.support.errors import FileError, note
from mllabs.tables.column import Column

STRAY = "\ufffd"  # what such a byte is read as
PACKINGS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}


def format_of(path: Path) -> str:
    """The suffix in lower case, and that of `x.csv` for `x.csv.gz`."""
    return Path(path.stem if path.suffix.lower() in PACKINGS else path).suffix.lower()


def table_text(path: Path, encoding: str) -> tuple[str, bool]:
    """The text with a final line end, and whether it had stray bytes."""
    data = _unpacked(path) if path.suffix.lower() in PACKINGS else read_bytes(path)
    text = decode(data, path, encoding, errors="replace")
    has_strays = STRAY in text and text.count(STRAY) > data.count(STRAY.encode())
    return text if text.endswith("\n") else text + "\n", has_strays


def _unpacked(path: Path) -> bytes:
    admit(path)
    with import_module(PACKINGS[path.suffix.lower()]).open(path) as file:
        try:
            data: bytes = file.read(limits.FILE_BYTES + 1)
        except MemoryError:
            raise
        except Exception as error:  # each library has errors of its own
            raise FileError(path, f"it cannot be unpacked ({error})") from None
    if len(data) > limits.FILE_BYTES:
        raise FileError(path, f"it unpacks to more than the limit of {limits.FILE_BYTES:,} bytes")
    return data


def check_few_strays(text: str, path: Path, reading: Reading) -> None:
    """Many are in over a fifth of the lines, or over a twentieth of the characters."""
    lines, strays = text.splitlines(), text.count(STRAY)
    spoilt = sum(STRAY in line for line in lines)
    if spoilt > max(len(lines) / 5, 2) or strays > max(len(text) / 20, 5):
        reading.report(not_encoded(path, reading.encoding, line_at(text, text.index(STRAY))))


def check_strays_are_in_text(
    columns: list[Column], text: str, path: Path, reading: Reading
) -> None:
    """Anywhere else they could make two names, labels or categories one."""
    messages = 0
    for column in columns:
        values = [] if column.plain_numbers is not None else column.written.values
        spoilt = [code for code, value in enumerate(values) if STRAY in value]
        if STRAY in column.name or (spoilt and column.kind != "text"):
            cell = values[spoilt[0]] if STRAY not in column.name else column.name
            line = line_at(text, text.find(cell if cell in text else STRAY))
            reading.report(not_encoded(path, reading.encoding, line))
            return
        messages += int(column.written.counts()[spoilt].sum()) if spoilt else 0
    if messages:
        cause = f"in {messages} of the texts, bytes that are not {reading.encoding.upper()}"
        note(f"{path}: {cause} are read as {STRAY}. {encoding_advice()}")
