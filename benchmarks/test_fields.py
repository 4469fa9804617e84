import fastmaze
from benchmarks import families, peers
from benchmarks.harness import OURS, Against, Run, measure, peak_bytes, race


def distances(runner, family, connectivity):
    grid = families.grid(family)
    start, _ = families.corners(grid)
    if runner != OURS:
        return peers.distances(runner, grid, start)
    return Run(lambda: fastmaze.distance_field(grid, start, connectivity=connectivity))


def flood(runner, family):
    grid = families.grid(family)
    start, _ = families.corners(grid)
    return (
        Run(lambda: fastmaze.reachable(grid, start)) if runner == OURS else peers.flood(grid, start)
    )


@race("distance_field, 4 moves, 2001²", families.CONNECTED, Against("tcod", target=10, slow=True))
def test_distances_four_moves(runner, family):
    return distances(runner, family, 4)


@race("distance_field, 8 moves, 2001²", families.CONNECTED, Against("semita", target=10, slow=True))
def test_distances_eight_moves(runner, family):
    return distances(runner, family, 8)


@race("reachable, 2001²", families.STANDARD, Against("opencv", target=3))
def test_reachable(runner, family):
    return flood(runner, family)


# OpenCV's fill is wrong on these two strips, which are over 65,535 cells long.
OTHERS = [family for family in families.UNUSUAL if family not in ("flat", "tall")]


@race("reachable, other grids", OTHERS, Against("opencv"))
def test_reachable_others(runner, family):
    return flood(runner, family)


@measure(
    "scratch memory of fields, 4001²",
    {
        "distance_field, 4 moves": "distance_field(grid)",
        "distance_field, 8 moves": "distance_field(grid, connectivity=8)",
        "flow_field": "flow_field(grid, connectivity=8)",
        "reachable": "reachable(grid)",
    },
    unit="bytes a cell",
    at_most=2,
)
def test_fields_memory(call):
    setup = "grid = families.grid('random', 4001); fastmaze.reachable([[0]])"
    return peak_bytes(setup, f"fastmaze.{call}") / 4001**2
