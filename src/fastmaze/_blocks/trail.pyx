"""Turn direction codes into cells."""

from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from fastmaze._blocks.types cimport col_step, row_step


cdef inline uint64_t packed(int32_t row, int32_t col) noexcept nogil:
    # A cell as it lies in the result, so that one addition and one store make a step.
    cdef int32_t[2] pair = [row, col]
    cdef uint64_t word
    memcpy(&word, pair, 8)
    return word


cdef uint64_t PACKED_STEP[8]
cdef int code
for code in range(8):
    PACKED_STEP[code] = packed(1 + row_step(code), 1 + col_step(code)) - packed(1, 1)


cdef void reverse_steps(Trail* trail) noexcept nogil:
    cdef uint8_t* steps = steps_of(trail)
    cdef Py_ssize_t i, last = trail.count - 1
    for i in range(trail.count // 2):
        steps[i], steps[last - i] = steps[last - i], steps[i]


cdef void write_steps(const uint8_t* steps, Py_ssize_t count, int32_t* cells) noexcept nogil:
    cdef uint64_t cell = packed(cells[0], cells[1])
    cdef Py_ssize_t i
    for i in range(count):
        cell += PACKED_STEP[steps[i]]
        memcpy(cells + 2 * i + 2, &cell, 8)


cdef void write_cells(const Trail* trail, Py_ssize_t cols, int32_t* cells) noexcept nogil:
    cells[0] = <int32_t>(trail.start // cols)
    cells[1] = <int32_t>(trail.start % cols)
    write_steps(steps_of(trail), trail.count, cells)
