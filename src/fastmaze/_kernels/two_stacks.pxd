from libc.stdint cimport int64_t

from fastmaze._blocks.trail cimport Trail
from fastmaze._blocks.types cimport Cells, Grid, Status
from fastmaze._blocks.watch cimport Watch

# A path of the fewest four-way steps from `target` to the nearest of `sources`.
cdef Status search(
    const Grid* grid, int64_t target, Cells sources, double max_cost, Trail* trail, Watch* watch
) noexcept nogil
