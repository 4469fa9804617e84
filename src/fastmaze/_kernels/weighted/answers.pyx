"""Give a sweep its memory, and read a path or a field off what it wrote."""

from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from fastmaze._blocks.scratch cimport give_back, is_kept, take_zeroed
from fastmaze._blocks.trail cimport add_steps, reverse_steps
from fastmaze._blocks.types cimport (
    NO_DIAGONALS,
    NO_MEMORY,
    NO_PATH,
    OK,
    Grid,
    Weights,
    col_step,
    opposite,
    row_step,
)
from fastmaze._blocks.watch cimport FUEL, spend
from fastmaze._blocks.weights cimport weight_address
from fastmaze._kernels.weighted.estimate cimport aim, estimate_at
from fastmaze._kernels.weighted.sweep cimport (
    REACHED,
    SOURCE,
    TARGET,
    Box,
    Sweep,
    cost_of,
    excess_at,
    prepare,
    run,
)

cdef enum:
    CELL_BYTES = 9  # a label and a mark
    BAND_ROWS = 256
    AT_GOAL = 8
    NO_WAY = 255


cdef Status find_path(const Query* query, Trail* trail, Watch* watch) noexcept nogil:
    # Fresh memory costs a page fault for each row that is touched. So where the scratch of the
    # whole grid is too large to be kept, near ends are first tried in a band of rows round them.
    cdef Py_ssize_t rows = query.grid.rows, cols = query.grid.cols, band = BAND_ROWS
    cdef Py_ssize_t top = min(query.starts.at[0], query.goals.at[0]) // cols
    cdef Py_ssize_t bottom = max(
        query.starts.at[query.starts.count - 1], query.goals.at[query.goals.count - 1]
    ) // cols
    cdef bint escaped = False
    cdef Status status
    if not is_kept(CELL_BYTES * rows * cols):
        while band > 0 and not is_kept(CELL_BYTES * band * cols):
            band //= 2
        if 2 * (bottom - top) < band < rows:
            top = min(max((top + bottom + 1 - band) // 2, 0), rows - band)
            status = search_band(query, top, band, trail, watch, &escaped)
            if not escaped:
                return status
    return search_band(query, 0, rows, trail, watch, &escaped)


cdef Status search_band(
    const Query* query, Py_ssize_t top, Py_ssize_t rows, Trail* trail, Watch* watch, bint* escaped
) noexcept nogil:
    cdef Py_ssize_t i, cols = query.grid.cols, first = top * cols
    cdef Sweep sweep
    prepare(&sweep, Grid(query.grid.cells + first, rows, cols), &query.moves, query.max_cost)
    sweep.moves.weights.values = weight_address(&query.moves.weights, top, 0)
    sweep.first_cell, sweep.cut_above, sweep.cut_below = first, top > 0, top + rows < query.grid.rows
    if query.starts.count == query.goals.count == 1:
        if not use_estimate(&sweep, query.starts.at[0] - first, query.goals.at[0] - first):
            return NO_PATH
    sweep.labels = <int64_t*>take_zeroed(CELL_BYTES * rows * cols)
    if sweep.labels == NULL:
        return NO_MEMORY
    sweep.marks = <uint8_t*>(sweep.labels + rows * cols)
    cdef Status status = OK
    for i in range(query.goals.count):
        sweep.marks[query.goals.at[i] - first] = TARGET
        status = spend(watch, 1)
        if status != OK:
            break
    if status == OK:
        status = run(&sweep, query.starts, watch)
    escaped[0] = status == OK and sweep.escaped
    if status == OK and not sweep.escaped:
        status = NO_PATH if sweep.found < 0 else walk_back(&sweep, trail, watch)
    if is_kept(CELL_BYTES * rows * cols):
        for i in range(query.goals.count):
            sweep.marks[query.goals.at[i] - first] = 0
        clear(sweep.labels, sizeof(int64_t), cols, sweep.touched)
        clear(sweep.marks, 1, cols, sweep.touched)
    give_back(sweep.labels)
    return status


cdef bint use_estimate(Sweep* sweep, int64_t start, int64_t goal) noexcept nogil:
    # False if the estimate alone is over the limit.
    cdef Py_ssize_t cols = sweep.grid.cols
    if 0 < sweep.moves.weights.least < 1e290:  # The estimate must not overflow.
        aim(&sweep.estimate, &sweep.moves, goal // cols, goal % cols)
        sweep.limit -= estimate_at(&sweep.estimate, start // cols, start % cols)
    return sweep.limit >= 0


cdef Status walk_back(const Sweep* sweep, Trail* trail, Watch* watch) noexcept nogil:
    # A mark changes only when its label falls, so the marks hold no cycle, even over zero weights.
    cdef int64_t cell = sweep.found
    cdef int direction
    cdef Status status
    trail.count = 0
    while not sweep.marks[cell] & SOURCE:
        direction = sweep.marks[cell] & 7
        status = spend(watch, 1) if add_steps(trail, direction, 1) else NO_MEMORY
        if status != OK:
            return status
        cell -= row_step(direction) * sweep.grid.cols + col_step(direction)
    trail.start = sweep.first_cell + cell
    reverse_steps(trail)
    return OK


cdef void clear(void* cells, size_t size, Py_ssize_t cols, Box box) noexcept nogil:
    cdef Py_ssize_t row, width = box.right - box.left + 1, height = box.bottom - box.top + 1
    if width == cols:
        width, height = width * height, 1
    for row in range(box.top, box.top + height):
        memset(<char*>cells + (row * cols + box.left) * size, 0, width * size)


cdef Status find_distances(const Query* query, double* field, Watch* watch) noexcept nogil:
    cdef size_t size = query.grid.rows * query.grid.cols
    cdef Sweep sweep
    prepare(&sweep, query.grid, &query.moves, query.max_cost)
    sweep.labels, sweep.marks = <int64_t*>field, <uint8_t*>take_zeroed(size)
    if sweep.marks == NULL:
        return NO_MEMORY
    cdef Status status = run(&sweep, query.starts, watch)
    if status == OK:
        status = labels_to_distances(&sweep, watch)
    if is_kept(size):
        clear(sweep.marks, 1, query.grid.cols, sweep.touched)
    give_back(sweep.marks)
    return status


cdef Status labels_to_distances(const Sweep* sweep, Watch* watch) noexcept nogil:
    cdef Py_ssize_t row, col, piece, cols = sweep.grid.cols
    cdef Weights weights = sweep.moves.weights
    cdef bint adds_weight = sweep.moves.diagonals == NO_DIAGONALS
    cdef double cost, limit = sweep.limit
    cdef int64_t* labels = sweep.labels
    cdef const uint8_t* marks = sweep.marks
    cdef double[3] surcharge = [0, INFINITY, 0]
    cdef Status status
    for row in range(sweep.grid.rows):
        for piece in range((cols + FUEL - 1) // FUEL):
            for col in range(piece * FUEL, min((piece + 1) * FUEL, cols)):
                cost = cost_of(labels[col])
                if adds_weight and not marks[col] & SOURCE:
                    cost += excess_at(&weights, row, col, 0)
                cost += surcharge[(labels[col] == 0) | (cost > limit)]  # Walls defeat a branch.
                memcpy(&labels[col], &cost, 8)
            status = spend(watch, min(cols, <Py_ssize_t>FUEL))
            if status != OK:
                return status
        labels += cols
        marks += cols
    return OK


cdef Status find_flow(const Query* query, uint8_t* field, Watch* watch) noexcept nogil:
    cdef Py_ssize_t piece, cell, size = query.grid.rows * query.grid.cols
    cdef uint8_t mark
    cdef Sweep sweep
    prepare(&sweep, query.grid, &query.moves, INFINITY)
    sweep.labels, sweep.marks = <int64_t*>take_zeroed(size * sizeof(int64_t)), field
    if sweep.labels == NULL:
        return NO_MEMORY
    sweep.inward = True
    cdef Status status = run(&sweep, query.goals, watch)
    if is_kept(size * sizeof(int64_t)):
        clear(sweep.labels, sizeof(int64_t), query.grid.cols, sweep.touched)
    give_back(sweep.labels)
    for piece in range((size + FUEL - 1) // FUEL):
        if status != OK:
            break
        for cell in range(piece * FUEL, min((piece + 1) * FUEL, size)):
            mark = field[cell]
            field[cell] = (
                opposite(mark & 7) if mark & REACHED else AT_GOAL if mark & SOURCE else NO_WAY
            )
        status = spend(watch, FUEL // 8)
    return status
