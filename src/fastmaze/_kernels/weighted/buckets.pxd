# A priority queue that sorts only roughly: a ring of buckets of equal width, and a heap for the
# keys beyond it. No key may be pushed that is below the bucket being emptied.
#
# Within a bucket the order is arbitrary, so a search may expand a cell and then find a cheaper way
# to it. Wide buckets waste work in that way; narrow ones come out nearly empty and send keys to
# the heap. The queue counts both costs and moves its width to balance them, so it suits weights of
# any scale. At worst it is a heap.

from libc.stdint cimport int64_t, uint64_t, uintptr_t
from libc.string cimport memcpy

from fastmaze._blocks.buffer cimport Buffer
from fastmaze._blocks.intrinsics cimport unlikely

cdef enum:
    RING = 256
    BATCH = 63         # entries in a chunk
    CHUNK_BYTES = 1024  # and its alignment

ctypedef struct Entry:
    double key
    uint64_t cell

ctypedef struct Chunk:
    void* older        # the top of the list below it, or the next chunk that is in no list
    int count          # of its entries, while it is in no list
    Entry entries[BATCH]

# A list of chunks is known by its top: the slot after its newest entry, or NULL if it is empty.
# The tops of a full list and of an empty one are both aligned, so one test finds either.
ctypedef struct Buckets:
    Entry* tops[RING]
    double origin, scale   # see bucket_of
    uint64_t current
    Entry* wave            # what is left of the current bucket as it was when last taken off
    bint dives             # take the newest entries first, instead of wave after wave
    Py_ssize_t chunks      # in the ring
    Buffer heap
    Py_ssize_t heap_count
    Chunk* spare
    Chunk* lent            # holds the last batch
    void* slabs            # the allocations that chunks are cut from, each linked to the one before
    bint failed            # an allocation did, and entries were dropped
    # Since the width was last reviewed, in expansions or their equal in time:
    int64_t work, waste, overhead

cdef void open_buckets(Buckets* queue, double width, bint dives) noexcept nogil
cdef void close_buckets(Buckets* queue) noexcept nogil

# Point `batch` at up to BATCH entries of the lowest bucket, which are the caller's until it asks
# again, and return their number. It is -1 once every key is above `limit`, or if the queue failed.
cdef int next_batch(Buckets* queue, double limit, Entry** batch) noexcept nogil

cdef Entry* add_chunk(Buckets* queue, Entry* top) noexcept nogil  # the new top; NULL if it failed
cdef void push_far(Buckets* queue, Entry entry) noexcept nogil


cdef inline uint64_t bits_of(double number) noexcept nogil:
    # Numbers that are not negative sort as their bits do.
    cdef uint64_t bits
    memcpy(&bits, &number, 8)
    return bits


cdef inline uint64_t bucket_of(double key, double origin, double scale) noexcept nogil:
    # From 2^52 up, doubles are whole numbers, and their bits count them. Unlike a cast, this is
    # defined for any key.
    return bits_of((key - origin) * scale + 4503599627370496.0)


cdef inline void push(Buckets* queue, double key, uint64_t cell) noexcept nogil:
    cdef uint64_t bucket = bucket_of(key, queue.origin, queue.scale)
    if unlikely(bucket - queue.current >= RING):
        push_far(queue, Entry(key, cell))
    else:
        append(queue, bucket, Entry(key, cell))


cdef inline void append(Buckets* queue, uint64_t bucket, Entry entry) noexcept nogil:
    cdef Entry* top = queue.tops[bucket % RING]
    if unlikely(<uintptr_t>top % CHUNK_BYTES == 0):
        top = add_chunk(queue, top)
        if top == NULL:
            return
    top[0] = entry
    queue.tops[bucket % RING] = top + 1
