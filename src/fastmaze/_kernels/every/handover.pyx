"""Make arrays through NumPy's C interface: a call of np.empty costs more than finding a path.

NumPy's headers do not keep to the stable ABI, so the little that is needed is declared here. The
function's place in the table, and those of an array's fields, are part of NumPy's own ABI.
"""

from cpython.exc cimport PyErr_CheckSignals
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport Py_XDECREF, Py_XINCREF
from libc.string cimport memcpy

from fastmaze._blocks.bridge cimport raise_for
from fastmaze._blocks.watch cimport look_around

from importlib import import_module

import numpy as np

cdef enum:
    NEW_FROM_DESCR = 94
    FRESH_FLAGS = 0x505  # C-contiguous, owns its data, aligned, writeable
    PIECE = 1 << 22  # numbers copied between two looks for Ctrl-C

ctypedef struct Fields:  # of an array; they follow the object's header
    int32_t* data
    int dimensions
    Py_ssize_t* shape
    Py_ssize_t* strides
    PyObject* base
    PyObject* dtype
    int flags
    PyObject* weak_references

ctypedef PyObject* (*NewFromDescr)(
    PyObject* subtype, PyObject* dtype, int dimensions, const Py_ssize_t* shape,
    const Py_ssize_t* strides, void* data, int flags, PyObject* parent,
) except NULL

cdef extern from *:
    # A new reference as an object. A cast would count it up and down, which stalls the CPU.
    object take_over "(PyObject*)"(PyObject* reference)
    Py_ssize_t references "Py_REFCNT"(PyObject* target)

cdef object core = "numpy.core" if np.__version__.startswith("1.") else "numpy._core"
cdef object table = import_module(f"{core}._multiarray_umath")._ARRAY_API
cdef void** functions = <void**>PyCapsule_GetPointer(table, NULL)
cdef NewFromDescr new_array = <NewFromDescr>functions[NEW_FROM_DESCR]
cdef object NDARRAY = np.ndarray
cdef object INT32 = np.dtype(np.int32)


cdef object copy_path(const int32_t* cells, Py_ssize_t count, int* state, int done):
    cdef Py_ssize_t[2] shape = [count, 2]
    Py_XINCREF(<PyObject*>INT32)  # The array takes this reference over.
    cdef PyObject* array = new_array(
        <PyObject*>NDARRAY, <PyObject*>INT32, 2, shape, NULL, NULL, 0, NULL
    )
    cdef int32_t* target = (<Fields*>(array + 1)).data
    if count > PIECE:
        return copy_in_pieces(take_over(array), target, cells, count, state, done)
    memcpy(target, cells, count * 2 * sizeof(int32_t))
    state[0] = done
    return take_over(array)


cdef object copy_in_pieces(
    array, int32_t* target, const int32_t* cells, Py_ssize_t count, int* state, int done
):
    cdef Py_ssize_t first, size = 2 * count
    for first in range(0, size, PIECE):
        PyErr_CheckSignals()
        memcpy(target + first, cells + first, min(size - first, <int>PIECE) * sizeof(int32_t))
    state[0] = done
    return array


cdef object recycle_path(
    PyObject** spares, const int32_t* cells, Py_ssize_t count, int* state, int done
):
    # As zip does with its tuples. There are two, because a loop still holds the path before.
    cdef PyObject* array = spares[0] if is_as_new(spares[0], count) else spares[1]
    if array == spares[1] and not is_as_new(array, count):
        path = copy_path(cells, count, state, done)
        Py_XINCREF(<PyObject*>path)
        spares[0], spares[1] = <PyObject*>path, spares[0]
        Py_XDECREF(array)  # Last, since it may run the callback of a weak reference.
        return path
    memcpy((<Fields*>(array + 1)).data, cells, count * 2 * sizeof(int32_t))
    state[0] = done
    return <object>array


cdef inline bint is_as_new(PyObject* array, Py_ssize_t count) noexcept:
    # Whether nobody else can reach it, and the caller has changed nothing but its numbers.
    if array == NULL or references(array) != 1:
        return False
    cdef const Fields* fields = <Fields*>(array + 1)
    return (
        fields.weak_references == NULL and fields.flags == FRESH_FLAGS
        and fields.dtype == <PyObject*>INT32 and fields.dimensions == 2
        and fields.shape[0] == count and fields.shape[1] == 2
    )


cdef int take_a_break(Watch* watch) except -1:
    cdef double seen = watch.signals_seen
    raise_for(look_around(watch))
    if seen and watch.signals_seen != seen:
        with nogil:
            pass
    return 0
