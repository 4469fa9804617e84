from typing import final

from fastmaze._types import Grid

@final
class Indexes:
    def __new__(cls, walls: Grid, weights: object) -> Indexes: ...
