"""compute_confusion_matrix of naive_bayes.py, whose result may take several forms."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np

from mllabs.evaluation.metrics import confusion_matrix
from mllabs.grading.checks.base import (
    Case,
    Freedoms,
    FunctionCheck,
    Rng,
    Way,
    classes_of_sizes,
    close,
    numbers,
)
from mllabs.grading.checks.sms_forms import (
    LABELS,
    by_class,
    labels_of,
)
from mllabs.grading.checks.spam import (
    has_both_classes,
)
from mllabs.grading.mistakes.sms import CONFUSIONS
from mllabs.reports.console import table


class Confusion(FunctionCheck):
    name = "compute_confusion_matrix"
    mistakes = CONFUSIONS
    axes = ({"y": 0, "predicted": 0},)
    counted = ("y",)
    unit = "label"

    def calls(self) -> Freedoms:
        return {"labels": LABELS, "container": [list, np.array]}

    def readings(self) -> Freedoms:
        """The handout orders a matrix, but not four numbers in a row."""
        return {"order": ["tp fn fp tn", "tp fp fn tn", "tp fp tn fn", "tp tn fp fn"]}

    def cases(self, rng: Rng) -> Iterator[Case]:
        for sizes in [[1, 2, 3, 4]] * 4 + [[13, 9, 4, 2]]:
            cells = classes_of_sizes(rng, sizes)
            yield {"y": cells // 2, "predicted": cells % 2}

    def tidied(self, case: Case) -> Case | None:
        return has_both_classes(case)

    def ask(self, case: Case, way: Way) -> Any:
        values = {"y_true": labels_of(case, way), "y_pred": labels_of(case, way, "predicted")}
        return self.program.call(self.name, **self.in_order(values, y_pred=r"pred|hat|guess"))

    def _cells(
        self, case: Case, transposed: bool = False, ham_first: bool = False
    ) -> dict[str, int]:
        matrix = confusion_matrix(
            case["y"] ^ (not ham_first), case["predicted"] ^ (not ham_first), 2
        )
        counts = (matrix.T if transposed else matrix).ravel().tolist()
        return dict(zip(["tp", "fn", "fp", "tn"], counts, strict=True))

    def accepts(self, case: Case, way: Way, given: Any, **changes: Any) -> bool:
        cells = self._cells(case, **changes)
        matrix = np.reshape(list(cells.values()), (2, 2))
        if isinstance(given, dict) and all(isinstance(row, dict) for row in given.values()):
            rows = [row for row in by_class(given, way) if row] or list(given.values())
            if set(rows[0]) <= set(way["labels"]):  # named by class, and nested either way
                found = numbers([[n or 0 for n in by_class(row, way)] for row in rows])[::-1, ::-1]
            else:  # a frame, which comes by its columns
                return close([list(row.values()) for row in rows], matrix.T)
            return close(found, matrix) or close(found, matrix.T)
        if isinstance(given, dict):
            initials = {
                re.sub(r"rue|alse|os\w*|eg\w*|[\W_]", "", str(k).lower()): v
                for k, v in given.items()
            }
            return close([initials.get(name) for name in cells], list(cells.values()))
        if numbers(given).ndim == 1:
            return close(given, [cells[name] for name in way["order"].split()])
        return close(given, matrix)

    def worked(self, case: Case, way: Way, given: Any) -> str:
        tp, fn, fp, tn = self._cells(case).values()
        rows = [["spam", f"TP = {tp}", f"FN = {fn}"], ["ham", f"FP = {fp}", f"TN = {tn}"]]
        header = ["actual", "predicted spam", "predicted ham"]
        return f"{[[tp, fn], [fp, tn]]}\n{table(header, rows, -1)}"
