"""The front door of backtracking: picks the kernel, for `solve`, batches and the C interface."""

from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy

from fastmaze._blocks.bridge cimport answer, cells_of, grid_of, new_cells, raise_for
from fastmaze._blocks.buffer cimport new_buffer, release, reserve
from fastmaze._blocks.trail cimport new_trail
from fastmaze._blocks.types cimport DECLINED, NO_MEMORY, OK, Cells, plain_query
from fastmaze._blocks.watch cimport new_watch, spend, work_done
from fastmaze._kernels cimport backtrack, lattice
from fastmaze._kernels.index.store cimport Indexes, index_of, learn, recall
from fastmaze._kernels.pockets cimport Suspicion, suspect_pockets


cdef Status find(
    const Query* query, const uint8_t* order, Index* index, Trail* trail, Watch* watch
) noexcept nogil:
    cdef Status status = DECLINED if index == NULL else recall(index, query, trail, watch)
    if status != DECLINED:
        return status
    cdef Suspicion suspicion
    cdef int64_t start = query.starts.at[0], before = work_done(watch)
    suspect_pockets(&suspicion, query, watch)
    status = lattice.depth_first_path(query, order, trail, watch)
    if status == DECLINED:
        status = backtrack.search(&query.grid, start, query.goals, order, trail, watch, NULL)
    watch.doubt = NULL
    return status if index == NULL else learn(index, query, status, work_done(watch) - before, watch)


def solve(
    const uint8_t[:, ::1] walls not None, int64_t start, goals, const uint8_t* order,
    Indexes indexes,
):
    cdef Index* index = index_of(indexes)
    cdef int64_t goal
    cdef Query query = plain_query(grid_of(walls), Cells(&start, 1), cells_of(goals, &goal))
    cdef Trail trail = new_trail()
    cdef Watch watch = new_watch(NULL)
    cdef Status status
    with nogil:
        status = find(&query, order, index, &trail, &watch)
    return answer(status, &trail, query.grid.cols)


def trace(const uint8_t[:, ::1] walls not None, int64_t start, goals, const uint8_t* order):
    """Return the path or None, and the cells in the order of first visit."""
    cdef int64_t goal
    cdef Query query = plain_query(grid_of(walls), Cells(&start, 1), cells_of(goals, &goal))
    cdef Trail trail = new_trail()
    cdef Watch watch = new_watch(NULL)
    cdef backtrack.Visits visits
    cdef Status status = NO_MEMORY
    cdef int32_t* cells
    visits.cells, visits.count = new_buffer(), 1
    try:
        if reserve(&visits.cells, 8):
            cells = <int32_t*>visits.cells.data
            cells[0], cells[1] = start // query.grid.cols, start % query.grid.cols
            with nogil:
                status = backtrack.search(
                    &query.grid, start, query.goals, order, &trail, &watch, &visits
                )
        path = answer(status, &trail, query.grid.cols)
        visited = new_cells(visits.count, &cells)
        with nogil:
            memcpy(cells, visits.cells.data, 8 * visits.count)
        return path, visited
    finally:
        release(&visits.cells)


def mark(uint8_t[:, ::1] marks not None, const int32_t[:, ::1] cells not None, uint8_t value):
    cdef Watch watch = new_watch(NULL)
    cdef Status status = OK
    cdef Py_ssize_t i
    with nogil:
        for i in range(cells.shape[0]):
            marks[cells[i, 0], cells[i, 1]] = value
            status = spend(&watch, 1)
            if status != OK:
                break
    raise_for(status)
