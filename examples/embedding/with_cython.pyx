"""fastmaze from Cython: many searches in one loop, without the GIL."""

from libc.stdint cimport int32_t, int64_t, uint8_t

from fastmaze.capi cimport FASTMAZE_FOUR, FASTMAZE_NO_MEMORY, fastmaze_shortest_path

import numpy as np


def traffic(const uint8_t[:, ::1] grid not None, const int64_t[:, :] trips not None):
    """Count the trips whose shortest path crosses each cell. A trip is (row, col, row, col)."""
    cdef int64_t rows = grid.shape[0], cols = grid.shape[1], length, trip = 0, i
    cdef int32_t[:, ::1] path = np.empty((rows * cols, 2), np.int32)  # No path can be longer.
    cdef int64_t[:, ::1] counts = np.zeros((rows, cols), np.int64)
    cdef int status = 0
    with nogil:
        for trip in range(trips.shape[0]):
            status = fastmaze_shortest_path(
                &grid[0, 0], rows, cols,
                trips[trip, 0], trips[trip, 1], trips[trip, 2], trips[trip, 3],
                NULL, FASTMAZE_FOUR, 0,
                &path[0, 0], path.shape[0], &length,
            )
            if status < 0:
                break
            for i in range(length):
                counts[path[i, 0], path[i, 1]] += 1
    if status == FASTMAZE_NO_MEMORY:
        raise MemoryError
    if status < 0:
        raise ValueError(f"trip {trip} does not join two open cells")
    return np.asarray(counts)
