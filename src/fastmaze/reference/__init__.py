"""The searches in plain Python: written to be read, and to check the compiled ones against."""

from fastmaze.reference.backtracking import solve, trace

__all__ = ["solve", "trace"]
