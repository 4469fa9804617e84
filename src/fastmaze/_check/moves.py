"""The rules of movement: weights, diagonals and corners."""

import math
from typing import NamedTuple

import numpy as np

from fastmaze._check.grid import as_grid, as_numbers, check_shape, is_masked
from fastmaze._check.options import as_amount, as_choice
from fastmaze._types import AnyArray, Grid, GridLike

SQRT2 = math.sqrt(2)

# A diagonal rule is how many of the two cells beside a diagonal step must be open.
SQUEEZE, CUT, AVOID, NO_DIAGONALS = range(4)
_CORNERS = {"avoid": AVOID, "cut": CUT, "squeeze": SQUEEZE}


class Weights(NamedTuple):
    """Checked weights. What `values` holds under a wall is undefined, and may be NaN."""

    values: AnyArray  # C-contiguous float64
    least: float  # finite bounds on the weights of the open cells
    most: float


def as_diagonals(connectivity: int, corners: str) -> int:
    """Return the diagonal rule that the two options stand for."""
    rule = _CORNERS[as_choice(corners, "corners", _CORNERS)]
    if connectivity == 4:
        return NO_DIAGONALS
    if connectivity == 8:
        return rule
    raise ValueError(f"connectivity={connectivity!r} is unknown; use 4 or 8")


def as_diagonal_cost(diagonal_cost: float) -> float:
    if diagonal_cost is SQRT2:
        return SQRT2
    cost = as_amount(diagonal_cost, "diagonal_cost")
    if not 0 < cost < math.inf:
        raise ValueError(f"diagonal_cost={diagonal_cost} must be positive and finite")
    return cost


def as_max_cost(max_cost: float | None) -> float:
    return math.inf if max_cost is None else as_amount(max_cost, "max_cost")


def as_weighted(grid: GridLike | None, weights: GridLike) -> tuple[Grid, Weights]:
    """Check weights against their grid, and make a wall of each infinite or masked one."""
    array = as_numbers(weights, "weights")
    if array.dtype.kind == "c":
        raise TypeError("weights must be real numbers, but they are complex")
    if grid is None:
        if array.ndim != 2:
            raise ValueError(f"weights must have two dimensions, but their shape is {array.shape}")
        check_shape(*array.shape)
        walls = np.zeros(array.shape, np.uint8)
    else:
        walls = as_grid(grid)
    if array.shape != walls.shape:
        raise ValueError(f"weights have shape {array.shape}, but the grid's is {walls.shape}")
    values = np.ascontiguousarray(array, np.float64)
    if is_masked(array):
        walls = walls | np.ma.getmaskarray(array)
    least, most = values.min(), values.max()
    if not (least >= 0 and most < math.inf):
        is_open = (walls == 0) & (values != math.inf)
        bad = is_open & ~(values >= 0)
        if bad.any():
            row, col = divmod(int(bad.argmax()), walls.shape[1])
            raise ValueError(
                f"weights[{row}, {col}]={values[row, col]} is negative or NaN on an open cell; "
                "use zero or more, or inf for a wall"
            )
        most = values.max(where=is_open, initial=0)
        least = values.min(where=is_open, initial=most)
        walls = (~is_open).view(np.uint8)
    return walls, Weights(values, float(least), float(most))
