"""Shortest paths from one start where every cell costs the same."""
