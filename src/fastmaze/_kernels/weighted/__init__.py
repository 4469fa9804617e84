"""Dijkstra's algorithm, and A*, for grids with weights."""
