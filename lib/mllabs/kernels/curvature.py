"""The Hessian Σ_i w_i (diag p_i - p_i p_iᵀ) ⊗ x_i x_iᵀ + diag(penalties), estimated from a sample.

x_i ends in a 1, for the bias. Columns are measured from their medians, so that neither an offset
nor an outlier hides one. The estimate only chooses directions, and so changes no minimum.
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from mllabs.kernels.lbfgs import Inverse
from mllabs.kernels.parallel import row_blocks
from mllabs.support.arrays import (
    Floats,
    Matrix,
    dense,
    is_sparse,
    shifted,
    side_by_side,
    with_values,
)

Probabilities = Callable[[Floats, Matrix], Floats]  # from theta and rows to (rows, outputs)
FULL_PARAMETERS = 600  # up to here the whole Hessian is estimated
BLOCK_WIDTH = 130  # else, up to this many columns, each class's own block; else the diagonal
TURNED_WIDTH = 1100  # which, up to this many dense columns, is taken along their principal axes
SLOW_ESTIMATES = 5  # once so many have not been enough
ROWS_PER_PARAMETER = 20
RARE = 5  # a column that varies in fewer rows of the sample brings in all the rows where it does


class Curvature:
    def __init__(
        self, X: Matrix, weights: Floats, penalties: Floats, outputs: int, p_of: Probabilities
    ) -> None:
        self.X, self.weights, self.penalties, self.p_of = X, weights, penalties, p_of
        n, parameters = X.shape[0], outputs * len(penalties)
        self.full = parameters <= FULL_PARAMETERS
        self.blocks = self.full or len(penalties) <= BLOCK_WIDTH
        self.may_turn = not (self.blocks or is_sparse(X) or X.shape[1] > TURNED_WIDTH)
        self.estimates = 0
        estimated = parameters if self.full else len(penalties) if self.blocks else 0
        wanted = n if is_sparse(X) else max(ROWS_PER_PARAMETER * estimated, 100 * outputs, 2000)
        rows = np.sort(np.random.default_rng(0).choice(n, min(wanted, n), replace=False))
        few = X[rows[:: len(rows) // 200 + 1]]
        filled = np.flatnonzero(2 * (few != 0).sum(axis=0) >= few.shape[0])
        self.center = np.zeros(len(penalties))
        self.center[filled] = np.quantile(dense(few[:, filled]), 0.5, axis=0, method="lower")
        if n <= wanted:
            design = self._use(X, weights)
        else:
            rare = np.flatnonzero((X[rows] != self.center[:-1]).sum(axis=0) < RARE)
            stands_for = 1.0 * (X[:, rare] != self.center[rare]).any(axis=1)
            stands_for[rows] = np.where(stands_for[rows], 1, n / wanted)
            rows = np.flatnonzero(stands_for)
            design = self._use(X[rows], weights[rows] * stands_for[rows])
        # Of each column's cells that are off its centre: the geometric mean, and that many of it.
        counts = self.sample_weights @ (design != 0)
        counts = np.where(counts > 0, counts, 1)
        cells = design.data if is_sparse(design) else design
        logs = np.log(abs(cells) + (cells == 0))
        logs = with_values(design, logs) if is_sparse(design) else logs
        self.typical = np.exp(self.sample_weights @ logs / counts)
        self.sums = counts * self.typical

    def _use(self, sample: Matrix, weights: Floats) -> Matrix:
        self.sample, self.sample_weights = sample, weights
        design = self._sample_design()
        self.axes: Floats | None = None
        self.design = dense(design) if self.blocks else design * design
        return design

    def _sample_design(self) -> Matrix:
        """The sample's rows [x, 1], measured from the centres."""
        return shifted(side_by_side([self.sample, np.ones((self.sample.shape[0], 1))]), self.center)

    def centered(self, gradient: Floats) -> Floats:
        """The gradient as it would be for columns that are measured from their centres."""
        return gradient - gradient[:, -1:] * self.center

    def inverse_at(self, theta: Floats, thorough: bool) -> Inverse:
        """A `thorough` estimate uses every row."""
        if thorough and self.sample is not self.X:
            self._use(self.X, self.weights)
        solve = self._estimate(theta, thorough)

        def inverse(gradient: Floats) -> Floats:
            step = solve(self.centered(gradient))
            step[:, -1] -= step @ self.center
            # Adding one vector to every row of theta changes no p, so steps leave that out.
            return step - step.mean(axis=0) if len(step) > 1 else step

        return inverse

    def _estimate(self, theta: Floats, thorough: bool) -> Inverse:
        p = self.p_of(theta, self.sample).T  # (K, m)
        p = p * (p > 1e-100)  # subnormal numbers would slow the products
        variances = self.sample_weights * p * (1 - p)
        floors = self.penalties + 1e-9 * self.sums * self.typical + 1e-300
        self.estimates += 1
        if self.estimates >= SLOW_ESTIMATES and self.may_turn and self.axes is None:
            self._turn(variances.mean(axis=0))
        if self.axes is not None:
            along = variances @ self.design + (floors * self.units**2) @ self.axes**2
            return partial(_solve_along, self.axes, self.units, along)
        if not self.blocks:
            diagonal = np.ascontiguousarray(variances @ self.design + floors)
            if is_sparse(self.design) and not thorough:
                # The diagonal overstates words that overlap. The power suits generated texts.
                diagonal = diagonal**0.75 * np.sqrt(self.typical)
            return lambda gradient: gradient / diagonal
        hessians = self._own_blocks(variances, thorough) + np.diag(floors)
        if self.full and len(p) > 1:
            whole, roots = np.zeros((theta.size, theta.size)), (p * np.sqrt(self.sample_weights)).T
            for rows in row_blocks(len(roots), theta.size, 2**21):
                spread = (roots[rows, :, None] * self.design[rows, None, :]).reshape(-1, theta.size)
                whole -= spread.T @ spread
            classes = np.arange(len(p))
            whole.reshape(*theta.shape, *theta.shape)[classes, :, classes, :] = hessians
            hessians = whole[None]
        # In units of its own diagonal, with a ridge for directions that the cost ignores.
        units = 1 / np.sqrt(hessians.diagonal(axis1=1, axis2=2))[:, :, None]
        ridge = 1e-11 * np.eye(hessians.shape[1])
        inverses = np.linalg.inv(hessians * units * units.swapaxes(1, 2) + ridge)
        return lambda g: (units * (inverses @ (units * g.reshape(units.shape)))).reshape(g.shape)

    def _turn(self, variances: Floats) -> None:
        """To axes along which columns that go together, as pixels do, no longer do."""
        design = self._sample_design()
        rooted = design * np.sqrt(variances)[:, None]
        products = rooted.T @ rooted + np.diag(self.penalties + 1e-300)
        self.units = units = 1 / np.sqrt(products.diagonal())
        self.axes = np.linalg.eigh((products * units * units[:, None]).astype(np.float32))[1]
        self.design = np.square((design * units) @ self.axes)

    def _own_blocks(self, variances: Floats, thorough: bool) -> Floats:
        (m, d), design = self.design.shape, self.design
        if len(variances) < 2 * d:
            return np.array([self._own_block(row, thorough) for row in variances])
        sums = np.zeros((len(variances), d * d))  # so many classes share the products x xᵀ
        for rows in row_blocks(m, d * d):
            sums += variances[:, rows] @ (design[rows, :, None] * design[rows, None]).reshape(
                -1, d * d
            )
        return sums.reshape(-1, d, d)

    def _own_block(self, variances: Floats, thorough: bool) -> Floats:
        """Rows that this class has no doubt about add next to nothing, unless they are outliers."""
        rows = np.flatnonzero(variances > (0 if thorough or self.full else 1e-3 * variances.mean()))
        weighted = self.design[rows] * np.sqrt(variances[rows])[:, None]
        return np.asarray(weighted.T @ weighted)


def _solve_along(axes: Floats, units: Floats, along: Floats, gradient: Floats) -> Floats:
    """In single precision, which is twice as quick and good enough for a direction."""
    size = abs(scaled := gradient * units).max() + 1e-300
    turned = (scaled / size).astype(np.float32) @ axes / along
    largest = abs(turned).max() + 1e-300
    return np.asarray(((turned / largest).astype(np.float32) @ axes.T) * (size * largest * units))
