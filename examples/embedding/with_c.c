/* fastmaze from a C extension: with_c.solve(cells, cols, start, goal) -> a list of cells, or None. */

#define PY_SSIZE_T_CLEAN
#include "fastmaze.h"

#include <stdlib.h>

static PyObject *as_list(const int32_t *path, Py_ssize_t length) {
    PyObject *list = PyList_New(length);
    for (Py_ssize_t i = 0; list && i < length; i++) {
        PyObject *cell = Py_BuildValue("(ii)", path[2 * i], path[2 * i + 1]);
        if (!cell || PyList_SetItem(list, i, cell) < 0)
            Py_CLEAR(list);
    }
    return list;
}

static PyObject *solve(PyObject *module, PyObject *args) {
    const char *cells;
    Py_ssize_t size, cols, start[2], goal[2];
    (void)module;
    if (!PyArg_ParseTuple(args, "y#n(nn)(nn)", &cells, &size, &cols, start, start + 1, goal, goal + 1))
        return NULL;
    if (cols < 1 || size % cols)
        return PyErr_Format(PyExc_ValueError, "%zd cells do not make rows of %zd", size, cols);

    /* Begin with a guess at the path's length. If that is too small, the call tells the true one. */
    int32_t *path = NULL;
    int64_t length = 1024;
    int status = FASTMAZE_TOO_LONG;
    Py_BEGIN_ALLOW_THREADS
    while (status == FASTMAZE_TOO_LONG) {
        free(path);
        path = (int32_t *)malloc(2 * (size_t)length * sizeof(int32_t));
        status = !path ? FASTMAZE_NO_MEMORY
                       : fastmaze_solve((const uint8_t *)cells, size / cols, cols, start[0], start[1],
                                        goal[0], goal[1], "ESWN", path, length, &length);
    }
    Py_END_ALLOW_THREADS

    PyObject *result = NULL;
    if (status == FASTMAZE_OK)
        result = as_list(path, (Py_ssize_t)length);
    else if (status == FASTMAZE_NO_PATH)
        result = Py_NewRef(Py_None);
    else if (status == FASTMAZE_NO_MEMORY)
        PyErr_NoMemory();
    else
        PyErr_SetString(PyExc_ValueError, "start and goal must be open cells");
    free(path);
    return result;
}

static PyMethodDef methods[] = {{"solve", solve, METH_VARARGS, NULL}, {NULL, NULL, 0, NULL}};

static PyModuleDef definition = {
    PyModuleDef_HEAD_INIT, "with_c", NULL, -1, methods, NULL, NULL, NULL, NULL};

PyMODINIT_FUNC PyInit_with_c(void) {
    return fastmaze_import() < 0 ? NULL : PyModule_Create(&definition);
}
