"""The searches in plain Python: written to be read, and to check the compiled ones against."""

from fastmaze.reference.backtracking import solve, trace
from fastmaze.reference.every_path import all_paths, count_paths
from fastmaze.reference.shortest import shortest_path

__all__ = ["all_paths", "count_paths", "shortest_path", "solve", "trace"]
