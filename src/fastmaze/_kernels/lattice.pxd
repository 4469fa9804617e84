# Both searches take a query with one start, and are DECLINED if its grid is no lattice of rooms.

from libc.stdint cimport uint8_t

from fastmaze._blocks.trail cimport Trail
from fastmaze._blocks.types cimport Query, Status
from fastmaze._blocks.watch cimport Watch

# The path of backtracking. `order` holds the four direction codes.
cdef Status depth_first_path(
    const Query* query, const uint8_t* order, Trail* trail, Watch* watch
) noexcept nogil

# The fewest steps to the nearest goal. A lattice has no diagonal step that avoids corners.
cdef Status breadth_first_path(const Query* query, Trail* trail, Watch* watch) noexcept nogil
