"""The rarer work of the bucket queue: chunks, the heap, and the choice of a width."""

from libc.float cimport DBL_MAX, DBL_MIN
from libc.math cimport INFINITY
from libc.stdlib cimport free, malloc
from libc.string cimport memset

from fastmaze._blocks.buffer cimport release, reserve

cdef enum:
    SLAB_CHUNKS = 32
    # What narrow buckets cost, in expansions of a cell.
    BUCKET_COST = 4
    HEAP_COST = 4


cdef void open_buckets(Buckets* queue, double width, bint dives) noexcept nogil:
    memset(queue, 0, sizeof(Buckets))
    queue.dives = dives
    set_ring(queue, 0, 1 / max(width, DBL_MIN))


cdef void close_buckets(Buckets* queue) noexcept nogil:
    cdef void* slab
    while queue.slabs != NULL:
        slab, queue.slabs = queue.slabs, (<void**>queue.slabs)[0]
        free(slab)
    release(&queue.heap)


cdef int next_batch(Buckets* queue, double limit, Entry** batch) noexcept nogil:
    cdef Entry** source = &queue.wave
    if queue.lent != NULL:
        recycle(queue, queue.lent)
        queue.lent = NULL
    if queue.wave == NULL:
        if queue.work > 128 + 16 * queue.chunks:  # Enough has been done to pay for a new width.
            review_width(queue)
        if queue.failed or not find_bucket(queue) or is_past(queue, limit):
            return -1
        source = &queue.tops[queue.current & (RING - 1)]
        if not queue.dives:
            queue.wave, source[0] = source[0], NULL
            source = &queue.wave
    cdef int count = take_chunk(queue, source, &queue.lent)
    batch[0] = queue.lent.entries
    queue.work += count
    return count


cdef inline void set_ring(Buckets* queue, double origin, double scale) noexcept nogil:
    # The ring must be empty.
    queue.origin, queue.scale = origin, min(max(scale, DBL_MIN), DBL_MAX)
    queue.current = bucket_of(0, 0, 1)


cdef inline bint is_past(const Buckets* queue, double limit) noexcept nogil:
    if limit == INFINITY:
        return False
    return limit < queue.origin or bucket_of(limit, queue.origin, queue.scale) < queue.current


cdef inline bint find_bucket(Buckets* queue) noexcept nogil:
    # Move on to the first bucket that is not empty.
    if queue.tops[queue.current % RING] != NULL:
        return True
    if queue.chunks == 0:
        if queue.heap_count == 0:
            return False
        set_ring(queue, (<Entry*>queue.heap.data).key, queue.scale)
        # Not pushed, since a key that has overflowed to inf belongs in no bucket.
        append(queue, queue.current, pop_heap(queue))
    pull_from_heap(queue)
    if queue.failed:
        return False
    cdef uint64_t bucket = queue.current
    while queue.tops[bucket % RING] == NULL:
        bucket += 1
    queue.overhead += BUCKET_COST + (bucket - queue.current) // 16
    queue.current = bucket
    return True


cdef void review_width(Buckets* queue) noexcept nogil:
    cdef int64_t trifle = queue.work // 32
    if queue.waste > 2 * queue.overhead + trifle:
        refile(queue, 8 if queue.waste > 16 * (queue.overhead + trifle) else 2)
    elif queue.overhead > 2 * queue.waste + trifle:
        refile(queue, 0.125 if queue.overhead > 2 * queue.work + 16 * queue.waste else 0.5)
    queue.work = queue.waste = queue.overhead = 0


cdef void refile(Buckets* queue, double factor) noexcept nogil:
    # Sort the ring again, into `factor` times as many buckets.
    cdef Chunk* taken = NULL
    cdef Chunk* chunk
    cdef double lowest = INFINITY, highest = 0, scale = queue.scale
    cdef int i, bucket, count
    for bucket in range(RING):
        while queue.tops[bucket] != NULL:
            count = take_chunk(queue, &queue.tops[bucket], &chunk)
            chunk.older, chunk.count, taken = taken, count, chunk
            for i in range(count):
                lowest = min(lowest, chunk.entries[i].key)
                highest = max(highest, chunk.entries[i].key)
    if factor > 1 and highest > lowest:  # Any width above the spread of the keys acts alike.
        scale = max(scale, 1 / (highest - lowest))
    if queue.heap_count > 0:
        lowest = min(lowest, (<Entry*>queue.heap.data).key)
    set_ring(queue, lowest, scale * factor)
    while taken != NULL:
        chunk, taken = taken, <Chunk*>taken.older
        for i in range(chunk.count):
            push(queue, chunk.entries[i].key, chunk.entries[i].cell)
        recycle(queue, chunk)
    pull_from_heap(queue)


cdef inline int take_chunk(Buckets* queue, Entry** top, Chunk** taken) noexcept nogil:
    # Take the newest chunk off a list, and return how many entries it holds.
    cdef Chunk* chunk = <Chunk*>((<uintptr_t>top[0] - 1) // CHUNK_BYTES * CHUNK_BYTES)
    cdef int count = top[0] - <Entry*>chunk.entries
    top[0], taken[0] = <Entry*>chunk.older, chunk
    queue.chunks -= 1
    return count


cdef inline void recycle(Buckets* queue, Chunk* chunk) noexcept nogil:
    chunk.older, queue.spare = queue.spare, chunk


cdef Entry* add_chunk(Buckets* queue, Entry* top) noexcept nogil:
    cdef Chunk* chunk
    cdef void** slab
    cdef int i
    if queue.spare == NULL:
        slab = <void**>malloc((SLAB_CHUNKS + 1) * CHUNK_BYTES)
        if slab == NULL:
            queue.failed = True
            return NULL
        slab[0], queue.slabs = queue.slabs, slab
        chunk = <Chunk*>((<uintptr_t>slab // CHUNK_BYTES + 1) * CHUNK_BYTES)
        for i in range(SLAB_CHUNKS):
            recycle(queue, chunk + i)
    chunk, queue.spare = queue.spare, <Chunk*>queue.spare.older
    chunk.older = top
    queue.chunks += 1
    return chunk.entries


cdef void push_far(Buckets* queue, Entry entry) noexcept nogil:
    if not reserve(&queue.heap, (queue.heap_count + 1) * sizeof(Entry)):
        queue.failed = True
        return
    sift_up(<Entry*>queue.heap.data, queue.heap_count, entry)
    queue.heap_count += 1


cdef inline void pull_from_heap(Buckets* queue) noexcept nogil:
    # Bring into the ring the keys that its horizon has passed.
    cdef uint64_t bucket
    while queue.heap_count > 0:
        bucket = bucket_of((<Entry*>queue.heap.data).key, queue.origin, queue.scale)
        if bucket - queue.current >= RING:
            break
        append(queue, bucket, pop_heap(queue))


cdef Entry pop_heap(Buckets* queue) noexcept nogil:
    cdef Entry* heap = <Entry*>queue.heap.data
    cdef Entry lowest = heap[0]
    cdef Py_ssize_t hole = 0, child = 1, count = queue.heap_count - 1
    # The hole sinks to the bottom with no branch on a key, and the last entry rises from there.
    while child < count:
        child += heap[child + 1].key < heap[child].key
        heap[hole] = heap[child]
        hole, child = child, 2 * child + 1
    sift_up(heap, hole, heap[count])
    queue.heap_count = count
    queue.overhead += HEAP_COST
    return lowest


cdef inline void sift_up(Entry* heap, Py_ssize_t hole, Entry entry) noexcept nogil:
    while hole > 0 and entry.key < heap[(hole - 1) >> 1].key:
        heap[hole] = heap[(hole - 1) >> 1]
        hole = (hole - 1) >> 1
    heap[hole] = entry
