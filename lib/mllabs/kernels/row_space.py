"""Few rows in many columns, as points in the space that they span.

Distances and products between the rows are kept, so a model that sees only those can be fitted to
n columns in place of d.
"""

from collections.abc import Callable

import numpy as np

from mllabs.kernels.distances import squared_norms
from mllabs.kernels.sums import dense_columns
from mllabs.support.arrays import Floats, Matrix, cells_of, is_sparse

MOST_ROWS = 2000


def is_wide(X: Matrix) -> bool:
    """Whether that would leave under half as many cells."""
    return bool(1 < X.shape[0] <= MOST_ROWS and 2 * X.shape[0] ** 2 < cells_of(X).size)


def row_space(X: Matrix) -> tuple[Floats, Callable[[Floats], Floats]]:
    """Z = X V, where V has orthonormal columns; and from weights [W | b] on Z, those on X.

    With X Xᵀ = U Λ Uᵀ, Z is U √Λ and V is Xᵀ U / √Λ. Directions below 1e-7 of the longest are lost
    to rounding.
    """
    products = sum(block.T @ block for _, block in dense_columns(X)) if is_sparse(X) else X @ X.T
    squares, axes = np.linalg.eigh(products)
    kept = squares > 1e-14 * squares[-1]
    axes, lengths = axes[:, kept], np.sqrt(squares[kept])
    return axes * lengths, lambda theta: np.column_stack(
        [theta[:, :-1] / lengths @ axes.T @ X, theta[:, -1]]
    )


def for_penalized_fit(
    X: Matrix, weights: Floats, l2: float, narrowest: int = 0
) -> tuple[Matrix, Callable[[Floats], Floats]]:
    """`row_space(X)` where that pays, since the best weights lie among the rows; or else X itself.
    What rounding loses there, the penalty must outweigh."""
    if X.shape[1] > narrowest and is_wide(X) and 0 < weights @ squared_norms(X) < 1e9 * l2:
        return row_space(X)
    return X, lambda theta: theta
