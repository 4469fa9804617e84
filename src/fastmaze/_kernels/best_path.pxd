from fastmaze._blocks.trail cimport Trail
from fastmaze._blocks.types cimport Query, Status
from fastmaze._blocks.watch cimport Watch

# A cheapest path, by whichever kernel suits the query.
cdef Status find(const Query* query, Trail* trail, Watch* watch) noexcept nogil
