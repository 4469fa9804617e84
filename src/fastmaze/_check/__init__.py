"""Grids, cells and options, converted and checked once, in plain Python."""
