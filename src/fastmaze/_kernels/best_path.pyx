"""The front door of shortest paths: picks the kernel, for Python, batches and the C interface."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t

from fastmaze._blocks.trail cimport leg_direction, leg_length, reverse_steps, steps_of
from fastmaze._blocks.types cimport (
    AVOID, DECLINED, NO_DIAGONALS, NO_MEMORY, NO_PATH, OK, SQUEEZE, Cells, col_step, opposite,
    row_step,
)
from fastmaze._blocks.watch cimport work_done
from fastmaze._blocks.weights cimport read_weight, weight_address
from fastmaze._kernels cimport dijkstra, jump_points, lattice, two_stacks
from fastmaze._kernels.beeline cimport Beeline, add_beeline, beeline, is_clear
from fastmaze._kernels.index.store cimport by_corners, learn, recall
from fastmaze._kernels.pockets cimport Suspicion, suspect_pockets

# Searches add up their costs in orders of their own. They look this much past max_cost, and
# `within_max_cost` has the last word.
cdef double SEARCH_SLACK = 1e-9
# Sums of diagonal steps differ in their last bits with the order of the steps.
cdef double DIAGONAL_SLACK = 1e-12


cdef Status find(const Query* query, Index* index, Trail* trail, Watch* watch) noexcept nogil:
    cdef Status status = DECLINED if index == NULL else recall(index, query, trail, watch)
    cdef int64_t before = work_done(watch)
    if status == DECLINED:
        status = search(query, index, trail, watch)
        if index != NULL:
            status = learn(index, query, status, work_done(watch) - before, watch)
    return NO_PATH if status == OK and not within_max_cost(query, trail) else status


cdef Status search(const Query* asked, Index* index, Trail* trail, Watch* watch) noexcept nogil:
    # From the most special kernel to the most general, until one does not decline.
    cdef Query query = asked[0]
    cdef Suspicion suspicion
    cdef Status status = DECLINED
    cdef bint is_plain = query.moves.weights.values == NULL
    query.max_cost *= 1 + SEARCH_SLACK
    if is_plain and query.moves.diagonal_cost >= 2 and query.moves.diagonals != SQUEEZE:
        query.moves.diagonals = NO_DIAGONALS  # Two straight steps are open, and no dearer.
    suspect_pockets(&suspicion, asked, watch)
    if is_plain and query.starts.count == query.goals.count == 1:
        if suits_beelines(&query):
            status = by_beeline(&query, trail)
        if status == DECLINED and query.moves.diagonals >= AVOID:
            status = lattice.breadth_first_path(&query, trail, watch)
        if status == DECLINED and index != NULL:
            watch.doubt = NULL  # It would take the building of an index for a search.
            status = by_corners(index, &query, trail, watch)
            suspect_pockets(&suspicion, asked, watch)
    if status == DECLINED and is_plain:
        status = by_steps(&query, trail, watch)
    if status == DECLINED:
        status = dijkstra.search(&query, trail, watch)
    watch.doubt = NULL
    return status


cdef inline bint suits_beelines(const Query* query) noexcept nogil:
    return query.moves.diagonals != NO_DIAGONALS and 1 <= query.moves.diagonal_cost <= 2


cdef Status by_beeline(const Query* query, Trail* trail) noexcept nogil:
    cdef int64_t start = query.starts.at[0], goal = query.goals.at[0], cols = query.grid.cols
    cdef Beeline line = beeline(goal // cols - start // cols, goal % cols - start % cols)
    if not is_clear(&query.grid, start, line):
        return DECLINED
    trail.start, trail.count = start, 0
    return OK if add_beeline(trail, line) else NO_MEMORY


cdef Status by_steps(const Query* query, Trail* trail, Watch* watch) noexcept nogil:
    # The kernels for grids without weights aim from several cells at one, and walk back from it.
    cdef bint from_goals = query.starts.count == 1
    cdef Cells target = query.starts if from_goals else query.goals
    cdef Cells sources = query.goals if from_goals else query.starts
    cdef Py_ssize_t rows = query.grid.rows, cols = query.grid.cols
    cdef Status status = DECLINED
    if target.count > 1 or sources.count > 64 + rows * cols // 1024:
        return DECLINED  # Among so many, one is probably near.
    if query.moves.diagonals == NO_DIAGONALS:
        status = two_stacks.search(&query.grid, target.at[0], sources, query.max_cost, trail, watch)
    elif suits_beelines(query) and (min(rows, cols) >= 8 or max(rows, cols) < 4096):
        # Lines of bits would be mostly padding on a long strip.
        status = jump_points.search(query, target.at[0], sources, trail, watch)
    if status == OK and not from_goals:
        turn_round(trail, cols)
    return status


cdef void turn_round(Trail* trail, Py_ssize_t cols) noexcept nogil:
    cdef uint8_t* legs = steps_of(trail)
    cdef Py_ssize_t i
    cdef int direction
    for i in range(trail.count):
        direction = leg_direction(legs[i])
        trail.start += leg_length(legs[i]) * (row_step(direction) * cols + col_step(direction))
        legs[i] += opposite(direction) - direction
    reverse_steps(trail)


cdef bint within_max_cost(const Query* query, const Trail* trail) noexcept nogil:
    # Adds the steps in walking order, as path_cost does.
    if query.max_cost == INFINITY:
        return True
    cdef Py_ssize_t i, row = trail.start // query.grid.cols, col = trail.start % query.grid.cols
    cdef int _step, direction
    cdef double toll = 1, cost = 0, slack = 0
    for i in range(trail.count):
        direction = leg_direction(steps_of(trail)[i])
        slack = slack if direction < 4 else DIAGONAL_SLACK
        for _step in range(leg_length(steps_of(trail)[i])):
            row, col = row + row_step(direction), col + col_step(direction)
            if query.moves.weights.values != NULL:
                toll = read_weight(
                    weight_address(&query.moves.weights, row, col), query.moves.weights.kind
                )
            cost += toll if direction < 4 else toll * query.moves.diagonal_cost
    return cost <= query.max_cost * (1 + slack)
