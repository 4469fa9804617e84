"""The `fastmaze` command. Every way in which it can end has an exit status, and no traceback."""

import io
import os
import sys
from collections.abc import Sequence

from fastmaze.cli.arguments import parse_arguments

_BAD_INPUT = 2
_INTERRUPTED = 130

# The library's advice, in the words of the command line.
_ADVICE = {
    "pass start and goal, each as (row, col)": "pass --start ROW,COL and --goal ROW,COL",
    "with walls=": "with --walls",
    "if nonzero means open in yours, pass grid == 0": "for text with 0 as wall, pass --walls 0",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, and return its exit status: 0 done, 1 no path, 2 bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # A pipe on Windows has no arrows otherwise.
    try:
        try:
            options = parse_arguments(arguments)
            from fastmaze.cli import commands  # --help need not wait for NumPy.

            return 0 if getattr(commands, options.command)(options) else 1
        finally:
            _flush()
    except BrokenPipeError:
        return 0
    except KeyboardInterrupt:
        return _INTERRUPTED
    except (ValueError, OverflowError, OSError, MemoryError, ImportError) as error:
        print(f"fastmaze: {_describe(error)}", file=sys.stderr)
        return _BAD_INPUT


def _flush() -> None:
    try:
        if sys.stdout is not None:
            sys.stdout.flush()
    except OSError:
        # Python flushes again as it exits, and would complain about what is left.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        raise


def _describe(error: Exception) -> str:
    message = str(error) or "there is not enough memory"
    if isinstance(error, OSError) and error.strerror:
        message = error.strerror + (f": {error.filename}" if error.filename else "")
    for library, command in _ADVICE.items():
        message = message.replace(library, command)
    return " ".join(message.splitlines())
