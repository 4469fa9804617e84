"""Mazes in pictures: PNG, JPEG, GIF, BMP and PGM."""

from fastmaze.io.image.decoding import open_picture
from fastmaze.io.image.exact import write_png
from fastmaze.io.image.reading import read_picture

__all__ = ["open_picture", "read_picture", "write_png"]
