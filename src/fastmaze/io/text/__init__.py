"""Mazes as text: characters, digits, CSV, nested lists, and drawings, micromouse files included.

Reading goes from the outside in. `margins` or `lists` finds the rows among titles and comments;
`layout` splits them into symbols; `drawing` or `legend` tells wall from floor; and `notes` checks
the result against the size and ends that stand around it.
"""

from typing import BinaryIO

import numpy as np

from fastmaze.io.lines import Lines
from fastmaze.io.text import blanks, drawing, layout, legend, lists, margins, notes
from fastmaze.io.writing import write_rows
from fastmaze.maze import Maze


def read_text(lines: Lines, walls: str | None) -> Maze:
    if walls in ("dark", "light"):
        raise ValueError(f"walls={walls!r} is for pictures; for text, name the wall characters")
    inked = lines.inked()
    if listed := lists.read_list(inked, walls):
        table, around = listed
        body = None  # The last bracket shows that the list is whole.
    else:
        body, around = margins.split(inked, walls)
        table = layout.read_table(body, walls)
    if rooms := drawing.read_rooms(table, walls):
        grid, start, goal = rooms
        return notes.make_maze(grid, start, goal, body, around, in_rooms=True)
    table = blanks.settle(table, None if listed else lines, walls)
    solid = legend.wall_symbols(table, walls)
    start, goal = legend.marked_ends(table, walls)
    grid = table.into_walls(solid)
    blanks.check_one_maze(table.lines, grid)
    return notes.make_maze(grid, start, goal, body, around)


def write_text(stream: BinaryIO, maze: Maze, symbols: str = ".#", separator: str = "") -> None:
    """Write the ends as S and E, or above the maze if one cell would need both letters."""
    if notes.seems_cut_short(maze.grid, maze.start, maze.goal):
        stream.write(b"# rows: %d, columns: %d\n" % maze.shape)
    ends = {"S": maze.start, "E": maze.goal}
    marks = {mark: np.reshape(cells, (-1, 2)) for mark, cells in ends.items() if cells is not None}
    if len(marks) == 2 and len(np.intersect1d(maze._start, maze._goal)):  # type: ignore[arg-type]
        stream.write(notes.exact_ends(marks["S"], marks["E"]).encode())
        marks = {}
    write_rows(stream, maze.grid, symbols, separator, marks)
