"""Where other compiled code finds fastmaze's C interface."""

import os


def get_include() -> str:
    """Return the folder that holds `fastmaze.h`, for a C compiler's or Cython's include path.

    >>> os.path.exists(os.path.join(get_include(), "fastmaze.h"))
    True
    """
    return os.path.join(os.path.dirname(os.path.abspath(__file__)), "include")
