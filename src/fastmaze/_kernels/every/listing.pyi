from collections.abc import Iterator

from fastmaze._types import Ends, Grid, Path

def paths(walls: Grid, start: int, goals: Ends, order: bytes, max_steps: int) -> Iterator[Path]: ...
