"""Sizes beyond which input is refused. docs/formats.md lists them for users."""

from mllabs.support.errors import DataError

FILE_BYTES = 2 * 1024**3
LINE_CHARACTERS = 16 * 1024**2
ROWS = 100_000_000
EMPTY_ROWS = 1_000_000  # of a sparse matrix, which a few bytes could declare
COLUMNS = 10_000_000  # also the largest word id
DENSE_CELLS = 500_000_000
CLASSES = 1000
MAGNITUDE = 1e100  # squares of these, summed, stay finite
SUBMISSION_BYTES = 32 * 1024**2
UNPACKED_BYTES = 128 * 1024**2  # of one student
UNPACKED_FILES = 5000
NESTED_ARCHIVES = 3
PROGRAM_FILES = 5000  # copied from a student's folder
PROGRAM_BYTES = 128 * 1024**2  # copied in all, and written to any one file or printed
PROGRAM_MEMORY = 2 * 1024**3
PROGRAM_SECONDS = 10
SLOW_PROGRAM_SECONDS = 90  # for imports, and for a large input once small ones have ended


def check_dense(rows: int, columns: int, what: str) -> None:
    if rows * columns > DENSE_CELLS:
        size = f"{rows:,} by {columns:,}"
        raise DataError(f"{what} would be {size}, above the limit of {DENSE_CELLS:,} cells")
