# The plain C values that kernels take and return.

from libc.math cimport INFINITY
from libc.stdint cimport int64_t, uint8_t

ctypedef enum Status:
    OK = 0            # done; for a search, a path was found
    NO_PATH = 1
    DECLINED = 2      # a kernel for a special kind of grid was given another
    NO_MEMORY = -1
    INTERRUPTED = -2  # by Ctrl-C, or by the cancel flag of a batch

cdef enum:  # direction codes
    EAST, SOUTH, WEST, NORTH, SOUTH_EAST, SOUTH_WEST, NORTH_WEST, NORTH_EAST

cdef enum:  # the other codes of a flow field
    AT_GOAL = 8
    NO_WAY = 255

cdef enum:  # how many of the two cells beside a diagonal step must be open
    SQUEEZE, CUT, AVOID, NO_DIAGONALS

# The caller's cells. Another thread may write to them at any time, so no index may rest on
# reading the same value twice, nor on an end that was checked still being open.
ctypedef struct Grid:
    const uint8_t* cells  # row after row; 0 is open, anything else a wall
    Py_ssize_t rows
    Py_ssize_t cols

ctypedef struct Cells:
    const int64_t* at     # row * cols + col of each, ascending, without repeats
    Py_ssize_t count

cdef enum:  # the types in which weights are read, in the order of _check.moves.KINDS
    FLOAT64, FLOAT32, INT64, INT32, INT16, INT8, UINT64, UINT32, UINT16, UINT8

# The caller's weights, where they lie. Read them through weights.pxd.
ctypedef struct Weights:
    const void* values    # of cell (0, 0); undefined under walls; NULL if every cell costs 1
    double least          # finite bounds on the weights of open cells
    double most
    int kind
    Py_ssize_t row_stride, col_stride  # in bytes

ctypedef struct Moves:
    int diagonals         # SQUEEZE, CUT, AVOID or NO_DIAGONALS
    double diagonal_cost
    Weights weights

ctypedef struct Query:
    Grid grid
    Cells starts
    Cells goals
    Moves moves
    double max_cost       # inf for no limit


cdef inline int row_step(int direction) noexcept nogil:
    # Two bits a direction, each holding its step plus one.
    return ((0x0A19 >> (2 * direction)) & 3) - 1


cdef inline int col_step(int direction) noexcept nogil:
    return ((0x8246 >> (2 * direction)) & 3) - 1


cdef inline bint holds(Cells cells, int64_t cell) noexcept nogil:
    cdef Py_ssize_t middle, low = 0, high = cells.count
    while high - low > 1:
        middle = (low + high) // 2
        if cells.at[middle] <= cell:
            low = middle
        else:
            high = middle
    return cells.count > 0 and cells.at[low] == cell


cdef inline int opposite(int direction) noexcept nogil:
    return direction ^ 2


cdef inline Weights no_weights() noexcept nogil:
    return Weights(NULL, 1, 1, FLOAT64, 0, 0)


cdef inline Query plain_query(Grid grid, Cells starts, Cells goals) noexcept nogil:
    # Four moves that cost 1 each, and no limit.
    cdef Query query
    query.grid, query.starts, query.goals, query.max_cost = grid, starts, goals, INFINITY
    query.moves.diagonals, query.moves.diagonal_cost = NO_DIAGONALS, 2
    query.moves.weights = no_weights()
    return query
