"""Where other compiled code finds fastmaze's C interface."""

import os


def get_include() -> str:
    """Return the folder that holds `fastmaze.h` and `capi.pxd`, for a compiler's include path.

    >>> {"fastmaze.h", "capi.pxd"} <= set(os.listdir(get_include()))
    True
    """
    return os.path.dirname(os.path.abspath(__file__))
