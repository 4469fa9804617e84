"""No cliffs: other forms of a grid, and ten times the cells."""

import numpy as np

import fastmaze
from benchmarks import families
from benchmarks.harness import OURS, Against, Run, race

FORMS = {
    "int64": lambda grid: grid.astype(np.int64),
    "float64": lambda grid: grid.astype(np.float64),
    "Fortran order": np.asfortranarray,
}
# Each of these covers about the whole of a Kruskal maze.
WHOLE = {
    "shortest_path": fastmaze.shortest_path,
    "shortest_path, cut corners": lambda grid: fastmaze.shortest_path(
        grid, connectivity=8, corners="cut"
    ),
    "distance_field": fastmaze.distance_field,
    "flow_field": fastmaze.flow_field,
    "reachable": fastmaze.reachable,
    "count_paths": fastmaze.count_paths,
    "generate": lambda grid: fastmaze.generate(len(grid) // 2, seed=1),
}


@race("a full search of another form of grid", FORMS, Against("uint8", target=1 / 2, worst=1 / 2))
def test_forms(runner, form):
    grid = families.grid("braided")
    asked = form(grid) if runner == OURS else grid
    return Run(lambda: fastmaze.shortest_path(asked))


@race("ten times the cells: 6325²", WHOLE, Against("ten calls on 2001²"))
def test_growth(runner, call):
    grid, calls = (
        (families.grid("kruskal", 6325), 1) if runner == OURS else (families.grid("kruskal"), 10)
    )
    return Run(lambda: all(call(grid) is not None for _ in range(calls)))
