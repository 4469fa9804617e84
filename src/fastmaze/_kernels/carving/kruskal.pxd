# Take the walls in random order, and open each that parts two regions: short dead ends.

from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport calloc, free, malloc

from fastmaze._blocks.types cimport INTERRUPTED, NO_MEMORY, OK, Status
from fastmaze._blocks.watch cimport Watch, spend
from fastmaze._kernels.carving.chance cimport Chance, below
from fastmaze._kernels.carving.rooms cimport Rooms


cdef inline Status kruskal(Rooms rooms, Chance chance, Watch* watch) noexcept nogil:
    cdef Py_ssize_t size = rooms.rows * rooms.stride
    cdef uint32_t* walls = <uint32_t*>malloc(2 * size * sizeof(uint32_t))
    cdef uint32_t* parents = <uint32_t*>malloc(size * sizeof(uint32_t))
    cdef uint8_t* ranks = <uint8_t*>calloc(size, 1)
    cdef Status status = NO_MEMORY
    if walls != NULL and parents != NULL and ranks != NULL:
        status = join_regions(rooms, chance, walls, parents, ranks, watch)
    free(walls)
    free(parents)
    free(ranks)
    return status


cdef inline Status join_regions(
    Rooms rooms, Chance chance, uint32_t* walls, uint32_t* parents, uint8_t* ranks, Watch* watch
) noexcept nogil:
    cdef Py_ssize_t row, col
    cdef uint32_t room, place, wall, one, other, low, count = 0
    for row in range(rooms.rows):
        for col in range(rooms.cols):
            room = <uint32_t>(row * rooms.stride + col)
            parents[room] = room
            walls[count] = 2 * room
            count += col + 1 < rooms.cols
            walls[count] = 2 * room + 1
            count += row + 1 < rooms.rows
            if spend(watch, 1) != OK:
                return INTERRUPTED
    while count:
        place = below(&chance, count)
        count -= 1
        wall, walls[place] = walls[place], walls[count]
        room = wall >> 1
        one = region_of(parents, room)
        other = region_of(parents, <uint32_t>(room + rooms.step[wall & 1]))
        rooms.at[room] |= (one != other) << (wall & 1)
        low = one if ranks[one] < ranks[other] else other
        ranks[one] += (ranks[one] == ranks[other]) & (one != other)
        parents[low] = one ^ other ^ low
        if spend(watch, 1) != OK:
            return INTERRUPTED
    return OK


cdef inline uint32_t region_of(uint32_t* parents, uint32_t room) noexcept nogil:
    cdef uint32_t root = parents[parents[parents[room]]]
    while parents[root] != root:
        root = parents[root]
    parents[parents[room]] = root
    parents[room] = root
    return root
