"""The trace of the nearest-neighbour lab."""

from copy import copy
from dataclasses import dataclass
from typing import Any

from mllabs.estimators.neighbors import NearestNeighbors
from mllabs.labs.task import Task
from mllabs.labs.traces.shown import FIRST_ROWS, MORE
from mllabs.reports.console import paragraphs, table
from mllabs.reports.workings import distance_working
from mllabs.support.arrays import Floats, Ints, dense


@dataclass
class NeighborTrace:
    model: NearestNeighbors
    task: Task

    @property
    def rows(self) -> int:
        return int(self.task.test.X.shape[0])

    def _labels(self, found: Ints) -> list[str]:
        return self.task.spelled(self.task.training.labels.codes[found])

    def _points(self, rows: slice, found: Ints) -> tuple[Floats, Floats]:
        """Those test rows and these training rows, as the model sees them."""
        x, near = self.model.encoded(self.task.test.X[rows])[0], self.model.learned.rows[found]
        return dense(x).astype(float), dense(near).astype(float)

    def steps(self) -> str:
        first = slice(2 * FIRST_ROWS)
        found = self.model.neighbors(self.task.test.X[first])[0][:, 0]
        rows = [
            [
                n,
                i,
                *(f"{v:.12g}" for v in (x @ x, x @ near, near @ near, (x - near) @ (x - near))),
                label,
            ]
            for n, (i, x, near, label) in enumerate(
                zip(found, *self._points(first, found), self._labels(found), strict=True), 1
            )
        ]
        header = ["test row", "nearest i", "xᵀx", "xᵀx_i", "x_iᵀx_i", "‖x - x_i‖²", "y_i"]
        rule = "‖x - x_i‖² = xᵀx - 2 xᵀx_i + x_iᵀx_i, where i counts the training rows from 0."
        return paragraphs(f"{rule}\n{table(header, rows, 0)}", MORE)

    def numbers(self) -> dict[str, Any]:
        found, distances = self.model.neighbors(self.task.test.X)
        record = {"nearest": found[:, 0], "distances": distances[:, 0]}
        return record | {"predicted": self._labels(found[:, 0])}

    def worked(self, row: int) -> str:
        several, own = copy(self.model).set_params(k=FIRST_ROWS), slice(row, row + 1)
        found = several.neighbors(self.task.test.X[own])[0].ravel()
        (x,), near = self._points(own, found)
        working = distance_working(x, near, found.tolist(), labels := self._labels(found))
        said = f"The first decides, so the prediction is {labels[0]}."
        return f"The nearest to test row {row + 1}:\n{working}\n{said}"
