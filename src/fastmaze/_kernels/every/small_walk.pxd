# Backtracking on a grid of at most 64 cells, which is where every path can be listed to the end.
#
# A set of cells is one word, so a flood from the goals takes a few instructions a ring. That is
# cheap enough for every junction, and the walk never takes a step that leads nowhere.

from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t

from fastmaze._blocks.types cimport Cells, Grid

cdef enum:
    SMALL_CELLS = 64

# A cell of the path with choices left that lead to a goal.
ctypedef struct Fork:
    uint64_t free     # the open cells not on the path
    uint64_t untried  # neighbours
    int cell, depth

ctypedef struct SmallWalk:
    uint64_t goals
    uint64_t not_first, not_last  # all cells but those of that column
    int row_shift
    int max_steps
    uint64_t[SMALL_CELLS][4] neighbour  # by choice; 0 beyond the edge
    uint64_t[SMALL_CELLS] around
    int32_t[SMALL_CELLS][2] position
    Fork[SMALL_CELLS] forks
    int fork_count
    int32_t[SMALL_CELLS][2] path
    int depth
    bint is_found  # whether that path is yet to be handed over

cdef void start_small_walk(
    SmallWalk* walk, const Grid* grid, int start, Cells goals, const uint8_t* order,
    int64_t max_steps,
) noexcept nogil

# Write the next path to `path` and `depth`. False if there is none.
cdef bint next_small_path(SmallWalk* walk) noexcept nogil
