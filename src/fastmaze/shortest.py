"""The best path."""

from fastmaze._check.moves import SQRT2, as_diagonal_cost, as_diagonals, as_max_cost
from fastmaze._indexed import indexes_of
from fastmaze._kernels import best_path
from fastmaze._kernels.default_ends import default_pair
from fastmaze._question import ends_of, terrain_of
from fastmaze._types import CellsLike, GridLike, Path


def shortest_path(
    grid: GridLike | None,
    start: CellsLike | None = None,
    goal: CellsLike | None = None,
    *,
    weights: GridLike | None = None,
    connectivity: int = 4,
    corners: str = "avoid",
    diagonal_cost: float = SQRT2,
    max_cost: float | None = None,
) -> Path | None:
    """Return a path of least cost, or None if there is none within `max_cost`.

    The path is an `(n, 2)` int32 array of `(row, col)` with both ends. `start` and `goal` may each
    be a cell, several cells or a bool mask. A step costs its length, 1 or `diagonal_cost`, times
    the weight of the cell that it enters; a weight of `inf` is a wall. With `connectivity=8`,
    `corners` says how many of the two cells beside a diagonal step must be open: both ("avoid"),
    one ("cut") or none ("squeeze"). Among equally cheap paths, the choice is fixed but arbitrary.

    Time grows with the area searched, plus one pass over `weights` to check them. For many
    questions about one grid, pass a `Maze`.

    >>> shortest_path([[0, 0, 0], [0, 0, 0]], (0, 0), (0, 2), weights=[[1, 9, 1], [1, 1, 1]])
    array([[0, 0],
           [1, 0],
           [1, 1],
           [1, 2],
           [0, 2]], dtype=int32)
    """
    walls, checked = terrain_of(grid, weights)
    starts, goals = ends_of(grid, walls, start, goal, default_pair)
    return best_path.shortest_path(
        walls,
        starts,
        goals,
        as_diagonals(connectivity, corners),
        as_diagonal_cost(diagonal_cost),
        checked,
        as_max_cost(max_cost),
        indexes_of(grid, walls),
    )
