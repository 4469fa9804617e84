"""Solve grid mazes fast: one path, the best path or every path."""

from importlib import import_module
from typing import Any

_HOMES = {
    "backtracking": ["solve", "trace"],
    "paths": ["directions", "path_cost"],
    "shortest": ["shortest_path"],
    "fields": ["distance_field", "flow_field", "reachable"],
    "every_path": ["all_paths", "count_paths", "longest_path"],
    "tour": ["shortest_tour"],
    "maze": ["Maze"],
    "batch": ["solve_many", "shortest_path_many"],
    "generators": ["generate", "generate_many"],
    "io": ["load", "parse", "save", "load_scenario"],
    "picture": ["render", "draw", "animate"],
    "embedding": ["get_include"],
}


def __getattr__(name: str) -> Any:
    if name == "reference":
        return import_module("fastmaze.reference")
    for module, names in _HOMES.items():
        if name in names:
            globals()[name] = getattr(import_module(f"fastmaze.{module}"), name)
            return globals()[name]
    raise AttributeError(f"module 'fastmaze' has no attribute {name!r}")
