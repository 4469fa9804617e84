# A sweep spreads costs from its sources, cheapest first, until it has the cheapest target or has
# reached every cell within its limit.

from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcpy

from fastmaze._blocks.types cimport Cells, Grid, Moves, Status, Weights
from fastmaze._blocks.watch cimport Watch
from fastmaze._blocks.weights cimport read_weight, weight_address
from fastmaze._kernels.weighted.estimate cimport Estimate

cdef enum:  # A cell's mark. Its low three bits are the direction of the step that reached it.
    REACHED = 8
    EXPANDED = 16
    TARGET = 32
    SOURCE = 64

ctypedef struct Box:
    Py_ssize_t top, left, bottom, right  # all four included

ctypedef struct Sweep:
    Grid grid
    Moves moves
    bint inward       # paths lead to the sources: a step pays for the cell that the sweep leaves
    double limit      # no cell that costs more is expanded
    Estimate estimate
    # One a cell, all zero at first. With 4 moves a label leaves out the cell's own weight, which is
    # the same from every side, so that neighbours are compared without reading theirs.
    int64_t* labels
    uint8_t* marks
    # The grid may be a band of a larger one, which starts at this cell and goes on above or below.
    int64_t first_cell
    bint cut_above, cut_below
    # Results:
    Box touched       # holds every label and mark that the sweep wrote
    int64_t found     # the cheapest target, or -1
    bint escaped      # it stopped at a cut

cdef void prepare(Sweep* sweep, Grid grid, const Moves* moves, double limit) noexcept nogil
cdef Status run(Sweep* sweep, Cells sources, Watch* watch) noexcept nogil


cdef inline int64_t label_of(double cost) noexcept nogil:
    # Costs sort as their bits do. With the sign bit set, each is below 0, which is "not reached".
    cdef uint64_t bits
    memcpy(&bits, &cost, 8)
    return <int64_t>(bits | <uint64_t>1 << 63)


cdef inline double cost_of(int64_t label) noexcept nogil:
    cdef uint64_t bits = <uint64_t>label << 1 >> 1
    cdef double cost
    memcpy(&cost, &bits, 8)
    return cost


cdef inline double excess(double weight, double least) noexcept nogil:
    # Never negative or NaN, whatever lies under a wall or another thread writes.
    weight -= least
    return weight if weight > 0 else 0


cdef inline double excess_at(
    const Weights* weights, Py_ssize_t row, Py_ssize_t col, double least
) noexcept nogil:
    return excess(read_weight(weight_address(weights, row, col), weights.kind), least)
