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

/* Later versions only add to this one. */
#define FASTMAZE_API_VERSION 1

enum {
    FASTMAZE_OK = 0,            /* the path is written, and *length is its cells */
    FASTMAZE_NO_PATH = 1,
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

/* A cheapest path. `weights` is laid out like the grid, or NULL; an infinite weight is a wall. */
static int (*fastmaze_shortest_path)(
    const uint8_t *grid, int64_t rows, int64_t cols,
    int64_t start_row, int64_t start_col, int64_t goal_row, int64_t goal_col,
    const double *weights, int moves, double diagonal_cost,
    int32_t *path, int64_t capacity, int64_t *length);

static inline void *fastmaze_function_(PyObject *table, const char *name) {
    PyObject *capsule = PyMapping_GetItemString(table, name);
    void *function = capsule ? PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule)) : NULL;
    Py_XDECREF(capsule);
    return function;
}

/* Call once in each source file that uses the functions. Returns 0, or -1 with an exception set. */
static inline int fastmaze_import(void) {
    PyObject *module = PyImport_ImportModule("fastmaze.capi");
    PyObject *table = module ? PyObject_GetAttrString(module, "__pyx_capi__") : NULL;
    int (*version)(void) = NULL;
    int status = -1;
    if (table && (*(void **)&version = fastmaze_function_(table, "fastmaze_api_version"))) {
        if (version() < FASTMAZE_API_VERSION)
            PyErr_SetString(PyExc_ImportError, "this module was built for a newer fastmaze");
        else if ((*(void **)&fastmaze_solve = fastmaze_function_(table, "fastmaze_solve")) &&
                 (*(void **)&fastmaze_shortest_path =
                      fastmaze_function_(table, "fastmaze_shortest_path")))
            status = 0;
    }
    Py_XDECREF(table);
    Py_XDECREF(module);
    return status;
}

#endif
