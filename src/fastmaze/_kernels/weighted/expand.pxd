from fastmaze._kernels.weighted.buckets cimport Entry
from fastmaze._kernels.weighted.front cimport Front

# Relax the neighbours of a batch from the front's queue, and queue those that gain.
cdef void expand(Front* front, Entry* batch, int count) noexcept nogil
