"""What would make a score look too good: copied rows, and a column that holds the answer."""

from collections.abc import Iterator

import numpy as np

from mllabs.kernels.parallel import row_blocks
from mllabs.kernels.sampling import fingerprints
from mllabs.support.arrays import Array, Ints, is_sparse
from mllabs.support.errors import note, quoted
from mllabs.tables.blocks import SparseColumn
from mllabs.tables.column import Column
from mllabs.tables.examples import Examples, Features
from mllabs.tables.identifiers import is_named_as_id
from mllabs.tables.kinds import MOST_CODES
from mllabs.tables.table import Table

FEW_COPIES = 0.02  # of the rows, which cannot move a score by more than that
FEWEST_ROWS = 20
SAMPLE_ROWS = 2000
_MIXER = np.uint64(0x9E3779B97F4A7C15)


def copied_rows(examples: Examples) -> Ints | None:
    """A group for each distinct row, if some are copies. Rows that are equal by chance, as among a
    few small categories, are none: new rows would be equal to old ones as often."""
    X, y = examples.X, examples.labels.codes
    if (groups := _equal_rows(X)) is None or (distinct := int(groups.max()) + 1) < FEWEST_ROWS:
        return None
    equal_pairs = _pairs_by_class(groups, y).sum()
    # A copy has its original's label, while rows that merely coincide often differ in theirs.
    by_chance = float(np.square(np.bincount(y) / len(y)).sum())
    keeps_labels = equal_pairs > (1 + by_chance) / 2 * _pairs_by_class(groups, 0 * y).sum()
    return groups if keeps_labels and not _chance_explains(X, y, equal_pairs, distinct) else None


def checked_for_leaks(examples: Examples, groups_copies: bool) -> Examples:
    """With a note on each leak, and with any copies as groups if `groups_copies`."""
    if examples.groups is not None:
        _note_giveaways(examples)
        return examples
    grouped = examples._replace(groups=copied_rows(examples))
    _note_giveaways(grouped)
    if not groups_copies:
        return examples
    for column in getattr(examples.X, "columns", []):
        if (
            is_named_as_id(column)
            and FEWEST_ROWS <= len(column.written.values) <= len(examples.X) / 2
        ):
            cause = f"several rows share each value of {quoted(column.name)}"
            note(f"{cause}. To score on new ones, give --group {quoted(column.name)}")
    if grouped.groups is not None:
        rows, distinct = len(grouped.groups), int(grouped.groups.max()) + 1
        cause = f"{rows - distinct} of the {rows} rows are copies, which would inflate a score"
        note(f"{cause}, so they share a fold. --no-group overrides this")
    return grouped


def _columns(X: Features) -> Iterator[tuple[str, Array]]:
    """Each feature's kind and its cells as numbers. A sparse row is one text."""
    if isinstance(X, Table):
        if sparse := [c for c in X.columns if isinstance(c, SparseColumn) and c.kind == "numeric"]:
            yield "text", fingerprints(X.matrix(list(sparse)))
        yield from ((c.kind, X.select(_cells(c))) for c in X.without(list(sparse)).columns)
    elif is_sparse(X):
        yield "text", fingerprints(X)
    else:
        yield from (("numeric", cells) for cells in X.T)


def _cells(column: Column) -> Array:
    if column.kind == "numeric":
        return column.numbers
    return (column.categories if column.kind == "categorical" else column.written).codes


def _equal_rows(X: Features) -> Ints | None:
    """A number for each distinct row, by a hash. None as soon as too few are left equal."""
    hashes = np.zeros(X.shape[0], np.uint64)

    def are_nearly_distinct() -> bool:
        repeats = int(np.count_nonzero(np.diff(np.sort(hashes)) == 0))
        return repeats < max(FEW_COPIES * len(hashes), 2)

    for count, (_, cells) in enumerate(_columns(X), 1):
        hashes ^= np.where(cells == cells, cells + 0.0, np.inf).astype(float).view(np.uint64)
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
        if count.bit_count() == 1 and are_nearly_distinct():
            return None
    return None if are_nearly_distinct() else np.unique(hashes, return_inverse=True)[1]


def _pairs_by_class(codes: Ints, y: Ints) -> Array:
    """In each class, the pairs of rows that have one code."""
    classes = int(y.max()) + 1
    cells, counts = np.unique(codes.astype(np.int64) * classes + y, return_counts=True)
    return np.bincount(cells % classes, counts * (counts - 1.0) / 2, classes)


def _chance_explains(X: Features, y: Ints, equal_pairs: float, distinct: int) -> bool:
    """Whether independent columns would give a tenth as many equal pairs."""
    expected = (pairs := _pairs_by_class(0 * y, y)).copy()
    for kind, cells in _columns(X):
        if kind == "text":
            return False
        values, codes = np.unique(cells, return_inverse=True)
        if len(values) == distinct:  # any others only restate it, and only codes are meant to recur
            return kind == "categorical" or not (values % 1 > 0).any()
        expected *= _pairs_by_class(codes, y) / pairs.clip(min=1)
    return bool(10 * expected.sum() > equal_pairs)


def _note_giveaways(examples: Examples) -> None:
    """In the order of such a column, the label hardly ever changes from one row to the next."""
    if examples.groups is not None:  # within a group, any column would
        examples = examples.take(np.unique(examples.groups, return_index=True)[1])
    X, codes = examples.X, examples.labels.codes
    if not isinstance(X, Table) or len(codes) < FEWEST_ROWS:
        return
    rows = _even_sample(codes)
    y, columns = codes[rows], [c for c in X.columns if c.kind in ("numeric", "categorical")]
    # A column that is 0 in most rows of two classes cannot tell those apart.
    fewest = (len(codes) - np.bincount(codes).max()) / 2
    columns = [column for column in columns if column.most_nonzero(X.length) >= fewest]
    shares = np.bincount(y) / len(y)
    by_chance = len(y) * (1 - shares @ shares)
    if by_chance < FEWEST_ROWS / 2 or not columns:
        return
    whole_rows = X.select(np.arange(X.length))[rows]
    blocks = (columns[some] for some in row_blocks(len(columns), len(y)))
    errors = np.concatenate([_errors(block, whole_rows, y) for block in blocks])
    found = [quoted(columns[j].name) for j in np.flatnonzero(errors <= 0.02 * by_chance)]
    if found:
        more = f", and so do {len(found) - 1} more: {', '.join(found[1:6])}" * (len(found) > 1)
        advice = "If it is not known when the label is wanted, leave it out with --ignore"
        note(f"the column {found[0]} alone gives the label away{more}. {advice}")


def _errors(columns: list[Column], rows: Ints, y: Ints) -> Ints:
    """For each column, about how many of these rows it would label wrongly."""
    cells = np.array([_cells(column).take(rows) for column in columns], float)
    cells[np.isnan(cells)] = np.finfo(float).max
    order = cells.argsort(axis=1)
    steps, changes = np.diff(np.take_along_axis(cells, order, 1)) != 0, np.diff(y[order]) != 0
    # As numbers, each class is one run. As codes, each value has one class, and recurs.
    as_numbers = changes.sum(axis=1) - (len(np.unique(y)) - 1)
    as_codes = (changes & ~steps).sum(axis=1) + (steps[:, 1:] & steps[:, :-1]).sum(axis=1)
    is_numeric = np.array([column.kind == "numeric" for column in columns])
    as_codes[is_numeric & (steps.sum(axis=1) > MOST_CODES)] = len(y)
    return np.asarray(np.where(is_numeric, np.minimum(as_numbers, as_codes), as_codes))


def _even_sample(y: Ints) -> Ints:
    """In random order, and with no class above its equal share, so that a rare one counts."""
    rng, counts = np.random.default_rng(0), np.bincount(y)
    kept = rng.random(len(y)) * counts[y] < SAMPLE_ROWS / np.count_nonzero(counts)
    return rng.permutation(np.flatnonzero(kept))
