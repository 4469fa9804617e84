/* fastmaze's searches, for C and C++. Nothing is linked: call fastmaze_import() once, with the GIL.
 * After that, the functions need no GIL, and any number of threads may call them at once.
 *
 * A grid is rows * cols bytes, row after row; 0 is open. A path is written as (row, col) pairs, both
 * ends included, to a buffer that has room for `capacity` cells: 2 * capacity values.
 */
#ifndef FASTMAZE_H
#define FASTMAZE_H

#include <Python.h>
#include <stdint.h>
#include <string.h>

/* Later versions only add to this one. */
#define FASTMAZE_API_VERSION 1

enum {
    FASTMAZE_OK = 0,            /* the path is written, and *length is its cells */
    FASTMAZE_NO_PATH = 1,       /* *length is 0, as it is after any error */
    FASTMAZE_TOO_LONG = 2,      /* nothing is written; *length is the capacity that it needs */
    FASTMAZE_NO_MEMORY = -1,
    FASTMAZE_BAD_ARGUMENT = -2, /* a NULL pointer, a size past the limit, an option or a weight */
    FASTMAZE_BAD_START = -3,    /* outside the grid, or on a wall */
    FASTMAZE_BAD_GOAL = -4
};

enum { /* moves: four, or eight with a rule for the two cells beside a diagonal step */
    FASTMAZE_EIGHT_SQUEEZE = 0, /* neither need be open */
    FASTMAZE_EIGHT_CUT = 1,     /* one must be */
    FASTMAZE_EIGHT_AVOID = 2,   /* both must be */
    FASTMAZE_FOUR = 3
};

/* The path of backtracking. `order` is four letters, such as "ESWN", or NULL for that one. */
static int (*fastmaze_solve)(
    const uint8_t *grid, int64_t rows, int64_t cols,
    int64_t start_row, int64_t start_col, int64_t goal_row, int64_t goal_col,
    const char *order,
    int32_t *path, int64_t capacity, int64_t *length);

/* A cheapest path. `weights` is laid out like the grid, or NULL; an infinite weight is a wall.
 * `diagonal_cost` is positive and finite, or anything with FASTMAZE_FOUR. */
static int (*fastmaze_shortest_path)(
    const uint8_t *grid, int64_t rows, int64_t cols,
    int64_t start_row, int64_t start_col, int64_t goal_row, int64_t goal_col,
    const double *weights, int moves, double diagonal_cost,
    int32_t *path, int64_t capacity, int64_t *length);

/* Copies the bytes, since C has no cast from void * to a function. Returns 0 on failure. */
static inline int fastmaze_fetch_(PyObject *table, const char *name, void *function) {
    PyObject *capsule = PyMapping_GetItemString(table, name);
    void *address = capsule ? PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)) : NULL;
    Py_XDECREF(capsule);
    if (address)
        memcpy(function, &address, sizeof address);
    return address != NULL;
}

/* Call once in each source file that uses the functions. Returns 0, or -1 with an exception set. */
static inline int fastmaze_import(void) {
    PyObject *module = PyImport_ImportModule("fastmaze.capi");
    PyObject *table = module ? PyObject_GetAttrString(module, "__pyx_capi__") : NULL;
    int (*version)(void) = NULL;
    int status = -1;
    if (table && fastmaze_fetch_(table, "fastmaze_api_version", &version)) {
        if (version() < FASTMAZE_API_VERSION)
            PyErr_SetString(PyExc_ImportError, "this module needs a newer fastmaze; upgrade it");
        else if (fastmaze_fetch_(table, "fastmaze_solve", &fastmaze_solve) &&
                 fastmaze_fetch_(table, "fastmaze_shortest_path", &fastmaze_shortest_path))
            status = 0;
    }
    Py_XDECREF(table);
    Py_XDECREF(module);
    return status;
}

#endif
