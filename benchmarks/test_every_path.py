from itertools import islice

import numpy as np

import fastmaze
from benchmarks import families, peers
from benchmarks.harness import Against, Run, measure, peak_bytes, race

# OEIS A007764
PATHS_OF_16X16 = 2266745568862672746374567396713098934866324885408319028


def floor(rows, cols):
    return np.zeros((rows, cols), np.uint8)


def cells_in(paths):
    return sum(map(len, paths))


def count(paths):
    return sum(1 for _ in paths)


@race(
    "all_paths, open 6 x 6",
    {"count the paths": count, "add up their lengths": cells_in},
    Against("rustworkx", target=10, slow=True),
)
def test_all_paths(runner, use):
    if runner == "rustworkx":
        peer = peers.load(runner)
        graph = peer.generators.grid_graph(6, 6)
        return Run(lambda: use(peer.all_simple_paths(graph, 0, 35)))
    grid = floor(6, 6)
    return Run(lambda: use(fastmaze.all_paths(grid)))


def with_loops(family, size, loops):
    grid = families.grid(family, size).copy()
    walls = np.argwhere(grid[1:-1, 1:-1]) + 1
    walls = walls[walls.sum(axis=1) % 2 == 1]
    grid[tuple(np.random.default_rng(families.SEED).choice(walls, loops, replace=False).T)] = 0
    return grid


FIRST_PATHS = {
    "open 100²": lambda: (floor(100, 100), None),
    "open 100², max_steps=300": lambda: (floor(100, 100), 300),
    "open 2001²": lambda: (floor(2001, 2001), None),
    "braided 2001²": lambda: (families.grid("braided"), None),
    "Kruskal 2001², 300 loops": lambda: (with_loops("kruskal", 2001, 300), None),
}


@race("all_paths, the first 1,000", FIRST_PATHS)
def test_first_paths(runner, make):
    grid, max_steps = make()
    ends = families.corners(grid)
    return Run(lambda: cells_in(islice(fastmaze.all_paths(grid, *ends, max_steps=max_steps), 1000)))


@race("count_paths, open 11 x 11", ["corners"], Against("graphillion", target=100, slow=True))
def test_count_paths(runner, case):
    if runner == "graphillion":
        peer = peers.load(runner)
        cells = np.arange(121).reshape(11, 11)
        edges = [(cells[:, :-1], cells[:, 1:]), (cells[:-1], cells[1:])]
        peer.GraphSet.set_universe(sorted(e for a, b in edges for e in zip_cells(a, b)))
        return Run(lambda: peer.GraphSet.paths(0, 120).len(), str)
    grid = floor(11, 11)
    return Run(lambda: fastmaze.count_paths(grid), str)


def zip_cells(these, those):
    return zip(these.ravel().tolist(), those.ravel().tolist(), strict=True)


@measure("memory of count_paths, open 16 x 16", ["corners"], unit="GB", at_most=2)
def test_count_memory(case):
    setup = f"def count(): assert fastmaze.count_paths(np.zeros((16, 16))) == {PATHS_OF_16X16}"
    return peak_bytes(setup, "count()") / 1e9


SHAPES = {
    "perfect backtracker 2001²": lambda: families.grid("backtracker"),
    "perfect Kruskal 2001²": lambda: families.grid("kruskal"),
    "backtracker 2001², 300 loops": lambda: with_loops("backtracker", 2001, 300),
    "backtracker 201², 500 loops": lambda: with_loops("backtracker", 201, 500),
    "open 1 x 200000": lambda: floor(1, 200_000),
    "open 1000 x 6": lambda: floor(1000, 6),
    "open 12 x 12": lambda: floor(12, 12),
}


@race("count_paths, other grids", SHAPES)
def test_count_shapes(runner, make):
    grid = make()
    ends = families.corners(grid)
    return Run(lambda: fastmaze.count_paths(grid, *ends), int.bit_length)


@race("longest_path", SHAPES)
def test_longest_path(runner, make):
    grid = make()
    ends = families.corners(grid)
    return Run(lambda: fastmaze.longest_path(grid, *ends), len)


@race("shortest_tour, braided", {"20 stops, 201²": (20, 201), "8 stops, 2001²": (8, 2001)})
def test_shortest_tour(runner, case):
    stop_count, size = case
    grid = families.grid("braided", size)
    stops = np.random.default_rng(families.SEED).choice(np.argwhere(grid == 0), stop_count)
    ends = families.corners(grid)
    return Run(lambda: fastmaze.shortest_tour(grid, stops, *ends), len)
