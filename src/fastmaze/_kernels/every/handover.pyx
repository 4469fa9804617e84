"""Make arrays through NumPy's C interface: a call of np.empty costs more than finding a path.

NumPy's headers do not keep to the stable ABI, so the little that is needed is declared here. The
function's place in the table, and that of an array's data, are part of NumPy's own ABI.
"""

from cpython.object cimport PyObject
from cpython.pycapsule cimport PyCapsule_GetPointer
from cpython.ref cimport Py_XINCREF

from fastmaze._blocks.bridge cimport raise_for
from fastmaze._blocks.watch cimport look_around

from importlib import import_module

import numpy as np

cdef enum:
    NEW_FROM_DESCR = 94

ctypedef object (*NewFromDescr)(
    PyObject* subtype, PyObject* dtype, int dimensions, const Py_ssize_t* shape,
    const Py_ssize_t* strides, void* data, int flags, PyObject* parent,
)

cdef object core = "numpy.core" if np.__version__.startswith("1.") else "numpy._core"
cdef object table = import_module(f"{core}._multiarray_umath")._ARRAY_API
cdef void** functions = <void**>PyCapsule_GetPointer(table, NULL)
cdef NewFromDescr new_array = <NewFromDescr>functions[NEW_FROM_DESCR]
cdef object NDARRAY = np.ndarray
cdef object INT32 = np.dtype(np.int32)


cdef object new_path(Py_ssize_t count, int32_t** cells):
    cdef Py_ssize_t[2] shape = [count, 2]
    Py_XINCREF(<PyObject*>INT32)  # The array takes this reference over.
    array = new_array(<PyObject*>NDARRAY, <PyObject*>INT32, 2, shape, NULL, NULL, 0, NULL)
    cells[0] = (<int32_t**>(<PyObject*>array + 1))[0]  # It follows the object's header.
    return array


cdef int take_a_break(Watch* watch) except -1:
    cdef double seen = watch.signals_seen
    raise_for(look_around(watch))
    if seen and watch.signals_seen != seen:
        with nogil:
            pass
    return 0
