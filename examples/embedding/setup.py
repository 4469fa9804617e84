"""Build the Cython and the C example: python setup.py build_ext --inplace"""

from Cython.Build import cythonize
from setuptools import Extension, setup

import fastmaze

setup(
    ext_modules=[
        *cythonize("with_cython.pyx", language_level=3),
        Extension("with_c", ["with_c.c"], include_dirs=[fastmaze.get_include()]),
    ],
    py_modules=[],
)
