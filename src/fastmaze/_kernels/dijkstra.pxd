from fastmaze._blocks.trail cimport Trail
from fastmaze._blocks.types cimport Query, Status
from fastmaze._blocks.watch cimport Watch

# A cheapest path under any rules of movement; NO_PATH if there is none within max_cost. Costs may
# be summed in another order than along the path, so a path that costs max_cost needs some slack.
cdef Status search(const Query* query, Trail* trail, Watch* watch) noexcept nogil
