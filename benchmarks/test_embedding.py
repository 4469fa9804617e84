"""What one call costs from C, with its path written out, beside the same call from Python."""

import sys
from functools import cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from setuptools import Distribution, Extension

import fastmaze
from benchmarks import families
from benchmarks.harness import OURS, Against, Run, race

CALLS = 1000


@cache
def repeat():
    source = str(Path(__file__).with_name("repeat.c"))
    module = Extension("repeat", [source], [fastmaze.get_include()])
    build = Distribution({"ext_modules": [module]}).get_command_obj("build_ext")
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        build.build_lib = build.build_temp = folder
        build.ensure_finalized()
        build.run()
        sys.path.insert(0, folder)
        return import_module("repeat")


@race(
    f"{CALLS:,} calls from C",
    {
        f"{name}, {family} {size}²": (name, family, size)
        for name in ("solve", "shortest_path")
        for family, size in [("empty", 3), ("backtracker", 21), ("random", 21)]
    },
    Against("the same from Python"),
)
def test_call_from_c(runner, case):
    name, family, size = case
    grid = families.grid(family, size)
    start, goal = families.corners(grid)
    if runner == OURS:
        arguments = grid.tobytes(), grid.shape[1], start, goal, name != "solve", CALLS
        search = repeat().search
        return Run(lambda: search(*arguments), lambda path: np.frombuffer(path, "2i4"))
    search = getattr(fastmaze, name)

    def loop():
        for _ in range(CALLS):
            path = search(grid, start, goal)
        return path

    return Run(loop)
