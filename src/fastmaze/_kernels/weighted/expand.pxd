from fastmaze._kernels.weighted.buckets cimport Entry
from fastmaze._kernels.weighted.front cimport Front

# Relax the neighbours of a batch from the front's queue, and queue those that gain.
cdef void expand(Front* front, Entry* batch, int count) noexcept nogil

# Whether a queued entry of a Front could still improve on a label. Among weights of very different
# sizes most cannot: the front has flowed round their dear cells.
cdef bint may_win(void* front, Entry entry) noexcept nogil
