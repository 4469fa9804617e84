import io

import numpy as np
import pytest

import fastmaze
from benchmarks.harness import Against, Run, race

Image = pytest.importorskip("PIL.Image")
ImageDraw = pytest.importorskip("PIL.ImageDraw")


def cells(rooms):
    return Image.fromarray(fastmaze.generate(rooms, seed=1) == 0)


def captioned(rooms):
    page = Image.fromarray(np.pad(fastmaze.generate(rooms, seed=1), 30) == 0)
    ImageDraw.Draw(page).text((30, page.height - 20), "Find the way out", fill=0)
    return page


def inverted(rooms):
    return Image.fromarray(fastmaze.generate(rooms, seed=1) == 1)


def drawn(rooms, scale=10):
    return fastmaze.draw(fastmaze.generate(rooms, seed=1), scale=scale)


def scanned(rooms):
    turned = drawn(rooms).rotate(3, Image.Resampling.BICUBIC, expand=True, fillcolor="white")
    return turned.convert("RGB")


PICTURES = {
    "a pixel a cell, 41²": lambda: (cells(20), "PNG"),
    "a pixel a cell, 401²": lambda: (cells(200), "PNG"),
    "a pixel a cell, 1265²": lambda: (cells(632), "PNG"),
    "a pixel a cell, 4001²": lambda: (cells(2000), "PNG"),
    "a pixel a cell, 4001², captioned": lambda: (captioned(2000), "PNG"),
    "a pixel a cell, 4001², inverted": lambda: (inverted(2000), "PNG"),
    "wide corridors, 1010²": lambda: (drawn(50), "PNG"),
    "wide corridors, 3210²": lambda: (drawn(160), "PNG"),
    "slanted, with a margin": lambda: (scanned(50), "PNG"),
    "slanted, with a margin, JPEG": lambda: (scanned(50), "JPEG"),
}


@race("load a picture", PICTURES, Against("Pillow's decoding", target=1 / 2, worst=1 / 2))
def test_load(runner, make):
    from fastmaze.io.image import read_picture

    image, kind = make()
    stream = io.BytesIO()
    image.save(stream, kind)
    file = stream.getvalue()

    def decode():
        decoded = Image.open(io.BytesIO(file))
        decoded.load()
        return decoded

    def shape_once_solved(maze):
        assert fastmaze.solve(maze) is not None
        return maze.shape

    if runner == "fastmaze":
        return Run(lambda: read_picture(io.BytesIO(file)), shape_once_solved)
    return Run(decode, lambda decoded: decoded.size[::-1])


@race("show a solved maze, 2001²", ["render", "draw"])
def test_show(runner, name):
    grid = fastmaze.generate(1000, seed=1)
    path = fastmaze.solve(grid)
    return Run(lambda: getattr(fastmaze, name)(grid, path), lambda shown: None)
