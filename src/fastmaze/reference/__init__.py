"""The searches in plain Python: written to be read, and to check the compiled ones against."""

from fastmaze.reference.backtracking import solve, trace
from fastmaze.reference.shortest import shortest_path

__all__ = ["shortest_path", "solve", "trace"]
