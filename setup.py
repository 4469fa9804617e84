"""Compile every .pyx under src/. The metadata is in pyproject.toml.

FASTMAZE_CHECKED=1 builds with bounds checks on, for the sanitizers.
"""

import os
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext

CHECKED = os.environ.get("FASTMAZE_CHECKED") == "1"
# Cython's memoryview runtime is compiled once, into this module, instead of into every kernel.
SHARED_RUNTIME = "fastmaze._cyutility"


class BuildOptimized(build_ext):
    """Build on all cores, with flags that keep results the same on every CPU."""

    def finalize_options(self):
        super().finalize_options()
        self.parallel = self.parallel or os.cpu_count()

    def build_extensions(self):
        if self.compiler.compiler_type != "msvc":
            # A fused multiply-add rounds differently, and could change which path wins.
            flags = ["-ffp-contract=off", *(["-O1"] if CHECKED else ["-O3", "-g0"])]
            for module in self.extensions:
                module.extra_compile_args = flags
        super().build_extensions()


def extension(name, source):
    macros = [("Py_LIMITED_API", "0x030B0000")]
    return Extension(name, [source], ["src"], define_macros=macros, py_limited_api=True)


kernels = [
    extension(".".join(path.with_suffix("").parts[1:]), path.as_posix())
    for path in sorted(Path("src").rglob("*.pyx"))
]
build_dir = "build/cython-checked" if CHECKED else "build/cython"
os.makedirs(build_dir, exist_ok=True)

setup(
    ext_modules=cythonize(
        [*kernels, extension(SHARED_RUNTIME, f"{build_dir}/_cyutility.c")],
        build_dir=build_dir,
        include_path=["src"],
        shared_utility_qualified_name=SHARED_RUNTIME,
        compiler_directives={
            "language_level": 3,
            "boundscheck": CHECKED,
            "initializedcheck": CHECKED,
            "wraparound": False,
            "cdivision": True,
            "auto_pickle": False,
        },
    ),
    cmdclass={"build_ext": BuildOptimized},
    options={"bdist_wheel": {"py_limited_api": "cp311"}},
)
