"""fastmaze from Numba: a table of the steps between cells, filled on all cores."""

from ctypes import CFUNCTYPE, c_double, c_int, c_int64, c_void_p

import numpy as np
from numba import njit, prange
from numba.extending import get_cython_function_address

import fastmaze

FOUR = 3  # from fastmaze.h

shortest_path = CFUNCTYPE(
    c_int,
    *(c_void_p, c_int64, c_int64),  # grid, rows, cols
    *(c_int64, c_int64, c_int64, c_int64),  # start, goal
    *(c_void_p, c_int, c_double),  # weights, moves, diagonal_cost
    *(c_void_p, c_int64, c_void_p),  # path, capacity, length
)(get_cython_function_address("fastmaze.capi", "fastmaze_shortest_path"))


@njit("int64[:, ::1](uint8[:, ::1], int64[:, :])", parallel=True)
def steps_between(grid, cells):
    """The fewest steps from each cell to each. -1 is no path; less than that, an error."""
    rows, cols = grid.shape
    steps = np.empty((len(cells), len(cells)), np.int64)
    for i in prange(len(cells)):
        for j in range(len(cells)):
            # With no room for the path, the call reports only its length.
            length = steps[i, j:]
            ends = cells[i, 0], cells[i, 1], cells[j, 0], cells[j, 1]
            status = shortest_path(
                grid.ctypes, rows, cols, *ends, 0, FOUR, 0.0, 0, 0, length.ctypes
            )
            steps[i, j] = min(status, 0) + length[0] - 1
    return steps


if __name__ == "__main__":
    print(steps_between(fastmaze.generate(20, seed=1), np.array([(1, 0), (21, 21), (39, 40)])))
