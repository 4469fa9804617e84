# The corner rules, on masks in which bit d stands for direction d.

from fastmaze._blocks.types cimport AVOID, CUT


cdef inline unsigned allowed_steps(unsigned open_cells, int diagonals) noexcept nogil:
    # Of the open neighbours, those that an 8-move step may enter.
    # Diagonal 4 + d lies between the straight directions d and d + 1.
    cdef unsigned sides = open_cells & 15, next_sides = sides >> 1 | (sides & 1) << 3
    if diagonals == AVOID:
        return open_cells & ((sides & next_sides) << 4 | 15)
    if diagonals == CUT:
        return open_cells & ((sides | next_sides) << 4 | 15)
    return open_cells
