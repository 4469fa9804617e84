"""Peak memory of a call, as Linux counts it."""

import ctypes
import gc
import re
from pathlib import Path


def scratch_of(call):
    """The bytes that `call` has resident at its peak, less those of the array that it returns."""
    gc.collect()
    # Freed memory that the allocator still holds would let the call grow unseen.
    getattr(ctypes.CDLL(None), "malloc_trim", lambda pad: None)(0)
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _status("VmRSS")
    result = call()
    return max(0, _status("VmHWM") - before - getattr(result, "nbytes", 0))


def _status(field):
    return 1024 * int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1])
