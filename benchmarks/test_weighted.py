import numpy as np

import fastmaze
from benchmarks import families, peers
from benchmarks.harness import OURS, Against, measure, peak_bytes, race

SIZE = 1000
CASES = {
    f"{kind}, {ends}{', walls' * (family == 'random')}": (kind, family, ends)
    for kind in families.WEIGHTS
    for family, ends in (("empty", "corners"), ("empty", "pairs"), ("random", "corners"))
}
UNUSUAL = {
    "1e-12 to 1e12": lambda rng: 10 ** rng.uniform(-12, 12, (SIZE, SIZE)),
    "a third nearly free": lambda rng: rng.choice([1e-9, 1, 2], (SIZE, SIZE)),
    "1 to 1.1": lambda rng: rng.uniform(1, 1.1, (SIZE, SIZE)),
    "1 with patches of 5": lambda rng: np.where(families.weights("terrain") > 7, 5, 1),
}


def cheapest(runner, grid, weights, pairs, connectivity):
    def cost(path):
        found = fastmaze.path_cost(grid, path, weights=weights)
        if runner != "semita":
            return found
        # It charges the mean of two cells, so by our rule its path may be dearer, never cheaper.
        ours = fastmaze.path_cost(grid, find(path[0], path[-1]), weights=weights)
        assert ours <= found * (1 + 1e-12)
        return ours

    def find(start, goal):
        return fastmaze.shortest_path(grid, start, goal, weights=weights, connectivity=connectivity)

    if runner == OURS:
        return peers.ask(find, pairs, cost)
    return peers.paths(runner, grid, pairs, cost, weights)


def standard(runner, case, connectivity):
    kind, family, ends = case
    grid = families.grid(family, SIZE)
    pairs = [families.corners(grid)] if ends == "corners" else families.pairs(grid, 8)
    return cheapest(runner, grid, families.weights(kind, SIZE), pairs, connectivity)


@race("weighted shortest_path, 4 moves, 1000²", CASES, Against("pyastar2d", target=8))
def test_weighted_four_moves(runner, case):
    return standard(runner, case, 4)


@race("weighted shortest_path, 8 moves, 1000²", CASES, Against("semita", target=5, slow=True))
def test_weighted_eight_moves(runner, case):
    return standard(runner, case, 8)


@race("weighted shortest_path, 8 moves, other weights", UNUSUAL, Against("semita", slow=True))
def test_weighted_others(runner, make):
    grid, weights = families.grid("empty", SIZE), make(np.random.default_rng(families.SEED))
    return cheapest(runner, grid, weights, families.pairs(grid, 4), 8)


@race(
    "a weighted 20-step query on a Maze of 4096²",
    {"4 moves": 4, "8 moves": 8},
    Against("the same on 64²", target=1 / 5),
)
def test_weighted_short_query(runner, connectivity):
    weights = np.tile(families.weights("reals", 64), (64, 64) if runner == OURS else 1)
    maze, corner = fastmaze.Maze(None, weights=weights), len(weights) // 128 * 64
    return peers.ask(
        lambda start, goal: fastmaze.shortest_path(maze, start, goal, connectivity=connectivity),
        [((corner + 27, corner + 27), (corner + 37, corner + 37))],
        lambda path: path - corner,
    )


@measure(
    "scratch memory with weights, 3000²",
    {
        "shortest_path, 4 moves": "shortest_path(grid, weights=weights)",
        "shortest_path, 8 moves": "shortest_path(grid, weights=weights, connectivity=8)",
        "shortest_path, transposed": "shortest_path(grid, weights=weights.T)",
        "shortest_path, 1e-12 to 1e12": "shortest_path(grid, weights=extreme, connectivity=8)",
        "flow_field": "flow_field(grid, weights=weights, connectivity=8)",
    },
    unit="bytes a cell",
    at_most=16,
)
def test_weighted_memory(call):
    setup = (
        "grid, weights = families.grid('empty', 3000), families.weights('reals', 3000)\n"
        "extreme = 10 ** ((weights - 5.5) * 24 / 9)\n"
        "fastmaze.shortest_path([[0]]), fastmaze.flow_field([[0]])"
    )
    return peak_bytes(setup, f"fastmaze.{call}") / 3000**2
