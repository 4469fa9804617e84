"""Solve and show a small maze, then time a large one. `make demo` runs this."""

from time import perf_counter

import numpy as np

import fastmaze


def timed(label, function, *arguments, **options):
    began = perf_counter()
    result = function(*arguments, **options)
    seconds = perf_counter() - began
    print(f"  {label:<32}{1000 * seconds:9.1f} ms")
    return result, seconds


def main():
    small = fastmaze.generate((8, 30), seed=1)
    print(fastmaze.render(small, fastmaze.solve(small)))

    print("\nA maze of 2001 x 2001 cells:")
    large, _ = timed("generate", fastmaze.generate, 1000, seed=1)
    path, compiled = timed("solve", fastmaze.solve, large)
    same, plain = timed("the same search in pure Python", fastmaze.reference.solve, large)
    assert np.array_equal(path, same)
    print(f"Both find the same {len(path) - 1:,} steps; solve is {plain / compiled:.0f}x faster.")


if __name__ == "__main__":
    main()
