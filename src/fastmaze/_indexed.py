"""The indexes that a call may use."""

from fastmaze._kernels.index.store import Indexes
from fastmaze._types import Grid
from fastmaze.maze import Maze


def indexes_of(grid: object, walls: Grid) -> Indexes | None:
    """Those of a Maze, unless the call's own weights have added walls to it."""
    if not isinstance(grid, Maze) or walls is not grid._grid:
        return None
    indexes: Indexes | None = grid._indexes
    if indexes is None:
        # Should two threads get here at once, one loses its indexes, and builds them again.
        indexes = grid._indexes = Indexes(walls)
    return indexes
