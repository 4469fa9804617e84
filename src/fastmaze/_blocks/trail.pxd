# A path as kernels hold it: its first cell, and one direction code a step.

from libc.stdint cimport int32_t, int64_t, uint8_t

from fastmaze._blocks.buffer cimport Buffer, new_buffer

ctypedef struct Trail:
    int64_t start     # row * cols + col
    Py_ssize_t count  # of steps; the path has one cell more
    Buffer steps      # whoever made the Trail releases this; a search may reuse it


cdef inline Trail new_trail() noexcept nogil:
    return Trail(0, 0, new_buffer())


cdef inline uint8_t* steps_of(const Trail* trail) noexcept nogil:
    return <uint8_t*>trail.steps.data


# Put steps that were collected from the goal backwards into walking order.
cdef void reverse_steps(Trail* trail) noexcept nogil

# Given a (row, col) in `cells[0:2]`, write the cell after each of `count` steps behind it.
cdef void write_steps(const uint8_t* steps, Py_ssize_t count, int32_t* cells) noexcept nogil

# Write the (row, col) of all count + 1 cells.
cdef void write_cells(const Trail* trail, Py_ssize_t cols, int32_t* cells) noexcept nogil
