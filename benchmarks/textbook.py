"""The algorithms as a textbook gives them, written with care and compiled with Numba."""

from functools import cache

import numpy as np

from benchmarks import peers

ROW_STEP, COL_STEP = (0, 1, 0, -1), (1, 0, -1, 0)


@cache
def compiled(function):
    """Compile `function` on its first call. Skips the benchmark without Numba."""
    return peers.load("numba").njit(function)


def stack_search(grid, start, goal):
    """Depth-first, east, south, west, north: the path that `fastmaze.solve` finds."""
    rows, cols = grid.shape
    seen = grid.copy()
    stack = np.empty((rows * cols, 2), np.int32)
    row, col = start
    top = 0
    stack[0, 0], stack[0, 1] = row, col
    seen[row, col] = 1
    while row != goal[0] or col != goal[1]:
        for direction in range(4):
            r, c = row + ROW_STEP[direction], col + COL_STEP[direction]
            if 0 <= r < rows and 0 <= c < cols and not seen[r, c]:
                seen[r, c] = 1
                top += 1
                stack[top, 0], stack[top, 1] = row, col = r, c
                break
        else:
            top -= 1
            if top < 0:
                return None
            row, col = stack[top, 0], stack[top, 1]
    return stack[: top + 1].copy()


def backtracker(rooms, seed):
    """A maze of `rooms` x `rooms`, by a random depth-first walk."""
    np.random.seed(seed)  # noqa: NPY002 (Numba's own generator, and its fastest)
    side = 2 * rooms + 1
    grid = np.ones((side, side), np.uint8)
    stack = np.empty((rooms * rooms, 2), np.int32)
    ways = np.empty(4, np.int64)
    stack[0] = 1
    grid[1, 1] = top = 0
    while top >= 0:
        row, col = stack[top, 0], stack[top, 1]
        count = 0
        for direction in range(4):
            r, c = row + 2 * ROW_STEP[direction], col + 2 * COL_STEP[direction]
            if 0 < r < side and 0 < c < side and grid[r, c]:
                ways[count] = direction
                count += 1
        if count == 0:
            top -= 1
            continue
        direction = ways[np.random.randint(count)]  # noqa: NPY002
        down, right = ROW_STEP[direction], COL_STEP[direction]
        grid[row + down, col + right] = grid[row + 2 * down, col + 2 * right] = 0
        top += 1
        stack[top, 0], stack[top, 1] = row + 2 * down, col + 2 * right
    grid[1, 0] = grid[-2, -1] = 0
    return grid
