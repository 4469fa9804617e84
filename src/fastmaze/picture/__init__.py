"""Showing a maze, a path or a field, as text or as pixels. Pillow is imported only to draw."""

from fastmaze.picture.text import render

__all__ = ["render"]
