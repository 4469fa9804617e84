from libc.stdint cimport int32_t

# A new (count, 2) int32 array, and where to write it. No Python code runs meanwhile.
cdef object new_path(Py_ssize_t count, int32_t** cells)
