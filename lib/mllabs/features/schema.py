"""What each input column is, learned from training rows and then applied to any rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from mllabs.features.tokens import TOKENIZERS, Bag, used_columns
from mllabs.kernels.parallel import over_blocks
from mllabs.kernels.sampling import content_order, fingerprints
from mllabs.support import arrays, limits
from mllabs.support.arrays import Array, Ints, Matrix, csr, is_sparse, row_range, side_by_side
from mllabs.support.errors import DataError, FileError, note, quoted
from mllabs.support.running import worded
from mllabs.tables.categories import note_matches
from mllabs.tables.cells import Coded
from mllabs.tables.column import Column
from mllabs.tables.kinds import SAMPLE_VALUES, is_text
from mllabs.tables.matching import positions_among
from mllabs.tables.table import Table, numbered_name

NO_WORDS = np.zeros(0, np.int8)
SHORT_TEXT, MOST_PHRASED = 60, 1_000_000  # tokens in the mean text, and in all


class Parts(NamedTuple):
    """Rows split by the kind of their columns."""

    numbers: Matrix  # (n, p), NaN where missing; sparse if a large file had them so
    complete: bool  # no number is missing
    codes: Matrix  # (n, q), -1 where the category is missing or unseen; sparse if made of those
    sizes: list[int]  # how many codes each of those columns has
    words: Matrix | None = None  # (n, V) sparse counts
    kinds: Ints = NO_WORDS  # of those V tokens, where the encoder tells them apart

    @property
    def length(self) -> int:
        return int(self.codes.shape[0])

    def rows(self, chosen: slice | Ints) -> Parts:
        def take(X: Matrix) -> Matrix:
            return row_range(X, chosen) if isinstance(chosen, slice) else X[chosen]

        words = None if self.words is None else take(self.words)
        return self._replace(numbers=take(self.numbers), codes=take(self.codes), words=words)

    def in_order(self, *keys: Array) -> Ints:
        """An order of the rows, by their content and any keys, whichever they came in."""
        numbers = fingerprints(self.numbers) if is_sparse(self.numbers) else self.numbers
        words = np.zeros(self.length) if self.words is None else fingerprints(self.words)
        return content_order(np.column_stack([numbers, self.codes, words, *keys]))


@dataclass
class Field:
    name: str
    kind: str  # "numeric", "categorical", "text", or "date" for one that no model uses
    values: list[str]  # the categories, or the vocabulary
    open_ended: bool = False  # most training rows had a category of their own, as with names
    tokenizer: str = "words"  # which of TOKENIZERS cuts a text into words
    rule: str | None = None  # the training column's, by which a new file's cells are read


@dataclass
class TableSchema:
    fields: list[Field]
    named: bool
    bare: bool = False  # training had a plain list of texts, so such a list is many rows

    @classmethod
    def fit(
        cls, table: Table, categorical: Sequence[int] = (), phrases: bool = False
    ) -> TableSchema:
        """With `phrases`, short texts give more tokens than their words."""
        forced, fields = set(categorical), []
        for j, column in enumerate(table.columns):
            if column.kind == "numeric" and j not in forced:
                fields.append(Field(column.name, "numeric", [], rule=column.clock))
                continue
            kind = "categorical" if j in forced else _training_kind(table, column)
            is_short = phrases and kind == "text" and _is_short(table, column)
            tokenizer = "phrases" if is_short else "words"
            values = _training_values(table, column, kind, tokenizer)
            open_ended = kind == "categorical" and len(values) > max(len(table) / 2, 8)
            fields.append(Field(column.name, kind, values, open_ended, tokenizer, column.rule))
        return cls(fields, table.named, table.bare)

    @property
    def width(self) -> int:
        return len(self.fields)

    def read(self, table: Table) -> Parts:
        pairs = list(zip(self.fields, self._columns(table), strict=True))
        for field, column in pairs:
            if field.kind == "numeric" and column.clock and not field.rule:
                cause = f"{quoted(field.name)} holds times, but in training it held plain numbers"
                raise FileError(column.origin.path, cause)
        numbers = table.matrix([column for field, column in pairs if field.kind == "numeric"])
        coded = [(field, column) for field, column in pairs if field.kind == "categorical"]
        codes = np.empty((len(coded), len(table)), np.int32)
        for row, (field, column) in zip(codes, coded, strict=True):
            row[:] = (found := table.categories(column)).among(field.values).codes
            if table.rows is None and found.values != field.values:
                note_matches(found.values, field.values, column.origin.path, field.name)
        bags = [_word_counts(table, c, field) for field, c in pairs if field.kind == "text"]
        sizes = [len(field.values) for field, _ in coded]
        words = side_by_side(bags) if bags else None
        return Parts(numbers, is_complete(arrays.cells_of(numbers)), codes.T, sizes, words)

    def check_categories(self, table: Table) -> None:
        """Refuse a file that shares almost no category with training, and note a column that is
        mostly unseen. A model would skip those cells, and give an answer all the same."""
        remarks, path, totals = [], table.columns[0].origin.path, np.zeros(3, int)
        for field, column in zip(self.fields, self._columns(table), strict=True):
            if field.kind != "categorical":
                continue
            coded = table.categories(column)
            counts = coded.counts()
            unseen = counts * (np.array(positions_among(coded.values, field.values)) < 0)
            if not field.open_ended:
                totals += counts.sum(), unseen.sum(), np.count_nonzero(unseen)
            if 2 * unseen.sum() > counts.sum():
                extent = "no value" if unseen.sum() == counts.sum() else "less than half"
                new, old = quoted(coded.values[unseen.argmax()]), quoted(", ".join(field.values))
                seen = f"{extent} of {quoted(field.name)} was seen in training"
                remarks.append(f"{seen}: it has {new}, and training had {old}")
        cells, unseen_cells, unseen_values = totals
        from_file = isinstance(path, Path)
        if from_file and unseen_cells > 0.9 * cells and unseen_values > 1:
            remedy = worded(". For bins, use `mllabs convert --like TRAINING_FILE`", "")
            cause = f"it shares almost no category with training, and {remarks[0]}"
            raise FileError(path, cause + remedy * ("(-inf.." in remarks[0]))
        for remark in remarks if from_file or len(table) > 1 else []:
            note(f"{path}: {remark}")

    def matches_by_name(self, X: object) -> bool:
        return self.named and isinstance(X, Table) and X.named

    def _columns(self, table: Table) -> list[Column]:
        names = [field.name for field in self.fields]
        found: Sequence[Column | None] = (
            table.find(names) if self.matches_by_name(table) else table.columns
        )
        if None in found:
            raise DataError(f"there is no column {quoted(names[found.index(None)])}")
        pairs = zip(found, self.fields, strict=True)
        return [c.like(field.rule) if field.rule else c for c, field in pairs if c]


@dataclass
class MatrixSchema:
    """Columns of one kind: "numeric", "categorical" codes below `size`, or sparse "text" counts."""

    kind: str
    width: int
    size: int = 0

    @property
    def fields(self) -> list[Field]:
        names = list(map(numbered_name, range(self.width)))
        if self.kind == "text":
            return [Field("", "text", names)]
        return [Field(name, self.kind, list(map(str, range(self.size)))) for name in names]

    def read(self, X: Matrix) -> Parts:
        nothing = np.empty((X.shape[0], 0), np.int32)
        if self.kind == "text":
            X = X if is_sparse(X) else csr(X)
            if not is_complete(X.data):
                X = arrays.with_values(X, np.nan_to_num(X.data))
            return Parts(nothing, True, nothing, [], X)
        X = arrays.dense(X)
        if self.kind == "numeric":
            return Parts(X, is_complete(X), nothing, [])
        if X.dtype.kind not in "iu" or X.dtype == np.uint64 or largest_code(X) >= self.size:
            X = np.where(np.isin(X, np.arange(self.size)), X, np.intp(-1)).astype(np.intp)
        return Parts(nothing, True, X, [self.size] * self.width)


def largest_code(X: Ints) -> int:
    """The maximum in one pass, in which a negative number counts as huge."""
    largest = int(X.view(f"u{X.itemsize}").max(initial=0))
    return largest if largest <= np.iinfo(X.dtype).max else limits.COLUMNS


def is_complete(X: Array) -> bool:
    """Whether no cell is NaN. An infinite or absurdly large cell is an error."""
    if X.dtype.kind != "f":
        return True
    cells = X.ravel("K")
    squares = over_blocks(lambda b: np.einsum("i,i", cells[b], cells[b]), len(cells), 1, 2**20)
    if sum(map(float, squares)) <= limits.MAGNITUDE**2:
        return True
    if float(np.fmax.reduce(abs(cells), initial=0)) > limits.MAGNITUDE:
        raise DataError(f"X holds an infinite number, or one beyond ±{limits.MAGNITUDE:g}")
    return not np.isnan(cells).any()


def _training_kind(table: Table, column: Column) -> str:
    """Whether words are text or categories is judged from these rows, and not from the file."""
    inferred = column.stated_kind in (None, "string") and column.kind in ("text", "categorical")
    if not inferred or table.rows is None:
        return column.kind
    values, codes = column.written
    counts = Coded(values, table.select(codes)).counts()
    used = np.flatnonzero(counts)[:SAMPLE_VALUES]
    running_text = is_text([values[code] for code in used], int(counts[used].sum()))
    return "text" if running_text else "categorical"


def _is_short(table: Table, column: Column) -> bool:
    counts = _bag(column, "words").counts[table.select(column.written.codes)]
    return bool(counts.sum() <= min(SHORT_TEXT * len(table), MOST_PHRASED))


def _training_values(table: Table, column: Column, kind: str, tokenizer: str) -> list[str]:
    if kind == "text":
        bag = _bag(column, tokenizer)
        rows = np.unique(table.select(column.written.codes))
        return list(map(bag.words.__getitem__, used_columns(bag.counts[rows])))
    if kind != "categorical":
        return []
    coded = table.categories(column)
    return column.declared or [coded.values[code] for code in np.flatnonzero(coded.counts())]


_bags: WeakKeyDictionary[Column, dict[str, Bag]] = WeakKeyDictionary()
_counting = Lock()


def _bag(column: Column, tokenizer: str) -> Bag:
    """Tokens of each distinct text, counted once for all folds. The last row is the missing one."""
    with _counting:
        if tokenizer not in (bags := _bags.setdefault(column, {})):
            bags[tokenizer] = TOKENIZERS[tokenizer]([*column.written.values, ""])
        return bags[tokenizer]


def _word_counts(table: Table, column: Column, field: Field) -> Matrix:
    bag = _bag(column, field.tokenizer)
    return bag.among(field.values, table.select(column.written.codes))
