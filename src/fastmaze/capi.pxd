# fastmaze's searches, for Cython: `from fastmaze.capi cimport fastmaze_solve`.
# fastmaze.h describes the arguments. Later versions only add to this file.

from libc.stdint cimport int32_t, int64_t, uint8_t

cdef enum:
    FASTMAZE_API_VERSION = 1

cdef enum:
    FASTMAZE_OK = 0
    FASTMAZE_NO_PATH = 1
    FASTMAZE_TOO_LONG = 2
    FASTMAZE_NO_MEMORY = -1
    FASTMAZE_BAD_ARGUMENT = -2
    FASTMAZE_BAD_START = -3
    FASTMAZE_BAD_GOAL = -4

cdef enum:
    FASTMAZE_EIGHT_SQUEEZE = 0
    FASTMAZE_EIGHT_CUT = 1
    FASTMAZE_EIGHT_AVOID = 2
    FASTMAZE_FOUR = 3

cdef int fastmaze_api_version() noexcept nogil

cdef int fastmaze_solve(
    const uint8_t* grid, int64_t rows, int64_t cols,
    int64_t start_row, int64_t start_col, int64_t goal_row, int64_t goal_col,
    const char* order,
    int32_t* path, int64_t capacity, int64_t* length,
) noexcept nogil

cdef int fastmaze_shortest_path(
    const uint8_t* grid, int64_t rows, int64_t cols,
    int64_t start_row, int64_t start_col, int64_t goal_row, int64_t goal_col,
    const double* weights, int moves, double diagonal_cost,
    int32_t* path, int64_t capacity, int64_t* length,
) noexcept nogil
