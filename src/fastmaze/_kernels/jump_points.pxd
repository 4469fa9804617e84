from libc.stdint cimport int64_t

from fastmaze._blocks.trail cimport Trail
from fastmaze._blocks.types cimport Cells, Query, Status
from fastmaze._blocks.watch cimport Watch

# A cheapest eight-way path from `target` to the nearest of `sources`, which stand in for the
# query's ends. The query has no weights, and a diagonal cost from 1 to 2.
cdef Status search(
    const Query* query, int64_t target, Cells sources, Trail* trail, Watch* watch
) noexcept nogil
