"""Spread costs over a weighted grid, a batch of about equally cheap cells at a time.

A batch takes two passes. The first makes offers to the neighbours of its cells and lists those
that beat a label; the second accepts and queues them. Neither branches on a cost, so the
processor works on many cells at once, and their cache misses overlap.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint32_t

from fastmaze._blocks.corners cimport allowed_steps
from fastmaze._blocks.intrinsics cimport unlikely
from fastmaze._blocks.types cimport FLOAT64, NO_DIAGONALS, NO_MEMORY, OK, col_step, row_step
from fastmaze._blocks.watch cimport spend
from fastmaze._kernels.weighted.buckets cimport (
    BATCH,
    Buckets,
    Entry,
    close_buckets,
    next_batch,
    open_buckets,
    push_if,
)
from fastmaze._kernels.weighted.estimate cimport detours_at, no_estimate

cdef enum:
    GROWTH = 8  # cells by which the touched box grows

ctypedef struct Offsets:    # from a cell to each neighbour; 0, and so no gain, where there is none
    Py_ssize_t cells[8]
    Py_ssize_t weights[8]   # in bytes, to the weight that the step pays

ctypedef struct Work:
    Buckets queue
    Offsets inner, edge
    int64_t ceiling         # the least label that is not worth expanding
    # An offer is known by 8 * (its cell's place in the batch) + direction.
    double costs[8 * BATCH]
    uint8_t offers[8 * BATCH + 8]

cdef uint8_t DIRECTIONS_IN[256][8]  # the set bits of a mask
cdef uint8_t COUNT_OF[256]
cdef uint64_t PLACE_STEP[8]
cdef int byte, bit
for bit in range(8):
    PLACE_STEP[bit] = row_step(bit) * (<int64_t>1 << 32) + col_step(bit)
    for byte in range(256):
        if byte >> bit & 1:
            DIRECTIONS_IN[byte][COUNT_OF[byte]] = bit
            COUNT_OF[byte] += 1


cdef void prepare(Sweep* sweep, Grid grid, const Moves* moves, double limit) noexcept nogil:
    sweep.grid, sweep.moves, sweep.limit = grid, moves[0], limit if limit > 0 else 0
    sweep.inward = sweep.cut_above = sweep.cut_below = sweep.escaped = False
    sweep.first_cell, sweep.found = 0, -1
    sweep.touched = Box(grid.rows, grid.cols, -1, -1)
    no_estimate(&sweep.estimate)


cdef Status run(Sweep* sweep, Cells sources, Watch* watch) noexcept nogil:
    cdef Work work
    cdef Entry* batch
    cdef int count
    cdef double width = first_width(sweep, sources.at[0] - sweep.first_cell)
    open_buckets(&work.queue, width, sweep.estimate.least > 0)
    find_offsets(sweep, Box(-1, -1, 1, 1), &work.inner)
    work.ceiling = label_of(sweep.limit) + 1
    cdef Status status = seed(sweep, &work, sources, watch)
    while status == OK and not sweep.escaped:
        count = next_batch(&work.queue, sweep.limit, &batch)
        if count < 0:
            break
        if sweep.moves.diagonals == NO_DIAGONALS:
            accept(sweep, &work, batch, offer_four(sweep, &work, batch, count))
        else:
            accept(sweep, &work, batch, offer_eight(sweep, &work, batch, count))
        status = spend(watch, 4 * count + 8)
    close_buckets(&work.queue)
    return NO_MEMORY if status == OK and work.queue.failed else status


cdef double first_width(const Sweep* sweep, int64_t cell) noexcept nogil:
    # A guess, which the queue corrects: the cost of a step near the source.
    cdef Py_ssize_t row = cell // sweep.grid.cols, col = cell % sweep.grid.cols
    cdef double weight = excess_at(&sweep.moves.weights, row, col, 0)
    return (weight if weight > 0 else sweep.moves.weights.most) / 2


cdef Status seed(Sweep* sweep, Work* work, Cells sources, Watch* watch) noexcept nogil:
    cdef Py_ssize_t i, row, col
    cdef int64_t cell
    cdef double key = 0
    cdef Status status = OK
    for i in range(sources.count):
        cell = sources.at[i] - sweep.first_cell
        row, col = cell // sweep.grid.cols, cell % sweep.grid.cols
        touch(sweep, row, col)
        if sweep.marks[cell] & TARGET:
            sweep.found, work.ceiling = cell, label_of(0)
        sweep.labels[cell], sweep.marks[cell] = label_of(0), SOURCE
        if sweep.inward and sweep.moves.diagonals == NO_DIAGONALS:
            key = excess_at(&sweep.moves.weights, row, col, 0)
        push_if(&work.queue, True, key, <uint64_t>row << 32 | col)
        status = spend(watch, 4)
        if status != OK or sweep.found >= 0:
            break
    return status


cdef inline int offer_four(Sweep* sweep, Work* work, const Entry* batch, int count) noexcept nogil:
    # Returns the number of offers. An entry that has been outbid is not looked for: it makes none.
    cdef Py_ssize_t i, row, col, cell, cols = sweep.grid.cols
    cdef const int64_t* labels = sweep.labels
    cdef const uint8_t* walls = sweep.grid.cells
    cdef uint8_t* marks = sweep.marks
    cdef uint8_t* end = work.offers
    cdef const Offsets* offsets
    cdef const double* detours
    cdef double key, cost
    cdef unsigned gains
    cdef int direction
    for i in range(count):
        key, row, col = batch[i].key, batch[i].place >> 32, <uint32_t>batch[i].place
        if unlikely(label_of(key) >= work.ceiling):
            continue
        cell = row * cols + col
        offsets = offsets_at(sweep, work, row, col)
        detours = detours_at(&sweep.estimate, row, col, True)
        gains = 0
        for direction in range(3, -1, -1):
            cost = work.costs[8 * i + direction] = key + detours[direction]
            gains = 2 * gains + (
                (label_of(cost) < labels[cell + offsets.cells[direction]])
                & (walls[cell + offsets.cells[direction]] == 0)
            )
        marks[cell] |= EXPANDED
        end = list_offers(end, i, gains)
    return end - <uint8_t*>work.offers


cdef inline int offer_eight(Sweep* sweep, Work* work, Entry* batch, int count) noexcept nogil:
    cdef Py_ssize_t i, row, col, cell, cols = sweep.grid.cols
    cdef const int64_t* labels = sweep.labels
    cdef const uint8_t* walls = sweep.grid.cells
    cdef uint8_t* end = work.offers
    cdef const Offsets* offsets
    cdef const double* detours
    cdef const char* weight
    cdef double key, least = sweep.estimate.least, diagonal_cost = sweep.moves.diagonal_cost
    cdef double[8] costs
    cdef unsigned gains, open_cells
    cdef int direction, kind = sweep.moves.weights.kind
    for i in range(drop_outbid(sweep, batch, count, work.ceiling)):
        key, row, col = batch[i].key, batch[i].place >> 32, <uint32_t>batch[i].place
        cell = row * cols + col
        offsets = offsets_at(sweep, work, row, col)
        detours = detours_at(&sweep.estimate, row, col, False)
        weight = weight_address(&sweep.moves.weights, row, col)
        for direction in range(8):
            costs[direction] = read_weight(weight + offsets.weights[direction], kind)
        for direction in range(8):
            costs[direction] = key + (
                (1 if direction < 4 else diagonal_cost) * excess(costs[direction], least)
                + detours[direction]
            )
        memcpy(&work.costs[8 * i], costs, sizeof(costs))
        gains = open_cells = 0
        for direction in range(7, -1, -1):
            gains = 2 * gains + (label_of(costs[direction]) < labels[cell + offsets.cells[direction]])
            open_cells = 2 * open_cells + (walls[cell + offsets.cells[direction]] == 0)
        sweep.marks[cell] |= EXPANDED
        end = list_offers(end, i, gains & allowed_steps(open_cells, sweep.moves.diagonals))
    return end - <uint8_t*>work.offers


cdef inline int drop_outbid(const Sweep* sweep, Entry* batch, int count, int64_t ceiling) noexcept nogil:
    # With 8 moves, a third of all entries are for cells that were queued again, more cheaply.
    cdef Py_ssize_t i, kept = 0, cols = sweep.grid.cols
    cdef const int64_t* labels = sweep.labels
    cdef Entry entry
    cdef int64_t label
    for i in range(count):
        entry = batch[kept] = batch[i]
        label = labels[<Py_ssize_t>(entry.place >> 32) * cols + <uint32_t>entry.place]
        kept += (label == label_of(entry.key)) & (label < ceiling)
    return kept


cdef inline uint8_t* list_offers(uint8_t* end, Py_ssize_t i, unsigned directions) noexcept nogil:
    cdef uint64_t offers
    memcpy(&offers, DIRECTIONS_IN[directions], 8)
    offers += <uint64_t>(8 * i) * <uint64_t>0x0101010101010101ULL
    memcpy(end, &offers, 8)
    return end + COUNT_OF[directions]


cdef inline void accept(Sweep* sweep, Work* work, const Entry* batch, int count) noexcept nogil:
    cdef Py_ssize_t i, row, col, cell, cols = sweep.grid.cols
    cdef int64_t* labels = sweep.labels
    cdef uint8_t* marks = sweep.marks
    cdef Weights weights = sweep.moves.weights
    cdef bint adds_weight = sweep.moves.diagonals == NO_DIAGONALS
    cdef double key, least = sweep.estimate.least
    cdef uint64_t place
    cdef int64_t label, old, waste = 0
    cdef unsigned offer, mark, wins
    for i in range(count):
        offer = work.offers[i]
        place = batch[offer >> 3].place + PLACE_STEP[offer & 7]
        row, col = place >> 32, <uint32_t>place
        cell = row * cols + col
        key = work.costs[offer]
        label, old, mark = label_of(key), labels[cell], marks[cell]
        wins = label < old  # It may have lost to another of this batch.
        labels[cell] = min(label, old)
        marks[cell] = mark ^ ((mark ^ (offer & 7 | REACHED)) & (TARGET - 1) & -wins)
        waste += mark & EXPANDED
        if adds_weight:
            key += excess_at(&weights, row, col, least)
        if unlikely(mark & TARGET):
            if label_of(key) < work.ceiling:
                sweep.found, sweep.limit, work.ceiling = cell, key, label_of(key)
        else:
            push_if(&work.queue, wins, key, place)
    work.queue.waste += waste // EXPANDED


cdef inline const Offsets* offsets_at(
    Sweep* sweep, Work* work, Py_ssize_t row, Py_ssize_t col
) noexcept nogil:
    # One test finds the edge of the grid, and that of the touched box, which lies within it.
    cdef const Box* box = &sweep.touched
    if unlikely(row <= box.top or row >= box.bottom or col <= box.left or col >= box.right):
        return offsets_at_edge(sweep, work, row, col)
    return &work.inner


cdef const Offsets* offsets_at_edge(
    Sweep* sweep, Work* work, Py_ssize_t row, Py_ssize_t col
) noexcept nogil:
    cdef Box room = Box(-row, -col, sweep.grid.rows - 1 - row, sweep.grid.cols - 1 - col)
    touch(sweep, row, col)
    sweep.escaped |= (room.top == 0 and sweep.cut_above) or (room.bottom == 0 and sweep.cut_below)
    find_offsets(sweep, room, &work.edge)
    return &work.edge


cdef inline void touch(Sweep* sweep, Py_ssize_t row, Py_ssize_t col) noexcept nogil:
    cdef Box* box = &sweep.touched
    box.top, box.left = max(min(box.top, row - GROWTH), 0), max(min(box.left, col - GROWTH), 0)
    box.bottom = min(max(box.bottom, row + GROWTH), sweep.grid.rows - 1)
    box.right = min(max(box.right, col + GROWTH), sweep.grid.cols - 1)


cdef inline void find_offsets(const Sweep* sweep, Box room, Offsets* offsets) noexcept nogil:
    # `room` is the grid, as seen from the cell.
    cdef const Weights* weights = &sweep.moves.weights
    cdef int direction
    cdef Py_ssize_t down, across
    for direction in range(4 if sweep.moves.diagonals == NO_DIAGONALS else 8):
        down, across = row_step(direction), col_step(direction)
        if not (room.top <= down <= room.bottom and room.left <= across <= room.right):
            down = across = 0
        offsets.cells[direction] = down * sweep.grid.cols + across
        offsets.weights[direction] = (
            0 if sweep.inward else down * weights.row_stride + across * weights.col_stride
        )
