from libc.stdint cimport uint8_t

from fastmaze._blocks.trail cimport Trail
from fastmaze._blocks.types cimport Query, Status
from fastmaze._blocks.watch cimport Watch

# The path of backtracking from the query's one start. `order` holds the four direction codes.
cdef Status find(const Query* query, const uint8_t* order, Trail* trail, Watch* watch) noexcept nogil
