from fastmaze._check.moves import Weights
from fastmaze._kernels.index.store import Indexes
from fastmaze._types import Ends, Grid, Path

def shortest_path(
    walls: Grid,
    starts: Ends,
    goals: Ends,
    diagonals: int,
    diagonal_cost: float,
    weights: Weights | None,
    max_cost: float,
    indexes: Indexes | None,
) -> Path | None: ...
