from libc.stdint cimport int64_t, uint8_t

from fastmaze._blocks.trail cimport Trail
from fastmaze._blocks.types cimport Cells, Grid, Status
from fastmaze._blocks.watch cimport Watch

# With an `order`, the path of backtracking. With NULL, a shortest path to the one goal; no diagonal
# step cuts it short unless it may cut corners. DECLINED if the grid is no lattice of rooms.
cdef Status search(
    const Grid* grid, int64_t start, Cells goals, const uint8_t* order, Trail* trail, Watch* watch
) noexcept nogil
