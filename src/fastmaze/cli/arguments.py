"""The commands' arguments, and their help."""

import argparse
import re
from collections.abc import Sequence
from typing import NoReturn

from fastmaze import __version__

_EXAMPLES = {
    "solve": """\
  fastmaze solve maze.png -o solved.png      draw the shortest path on the picture
  fastmaze solve maze.txt --start 0,0 --goal 5,5 --json
  fastmaze solve maze.txt --method backtrack -o search.gif
""",
    "paths": """\
  fastmaze paths maze.txt --limit 3          the first three paths
""",
    "count": """\
  fastmaze count maze.txt --timeout 60       how many paths there are
""",
    "generate": """\
  fastmaze generate 20x40 --seed 1 -o maze.png
  fastmaze generate 10 | fastmaze solve -    make a maze and solve it
""",
}
_STATUS = "exit status: 0 done, 1 no path, 2 bad input"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{message}; see '{self.prog} --help'")


def parse_arguments(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _Parser(
        prog="fastmaze",
        description="Solve, count and make grid mazes, as text, pictures or maps.",
        epilog=f"examples:\n{''.join(_EXAMPLES.values())}\n{_STATUS}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"fastmaze {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(name: str, summary: str) -> argparse.ArgumentParser:
        return commands.add_parser(
            name,
            help=summary,
            description=f"{summary.capitalize()}.",
            epilog=f"examples:\n{_EXAMPLES[name]}\n{_STATUS}",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )

    _describe_solve(command("solve", "find a path through a maze"))
    _describe_paths(command("paths", "list every path that visits no cell twice"))
    _describe_count(command("count", "count those paths without listing them"))
    _describe_generate(command("generate", "make a maze"))
    return parser.parse_args(arguments)


def _describe_maze(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "file",
        metavar="FILE",
        help="text, CSV, .npy, a picture, a Moving AI .map or a ROS .yaml; - is standard input",
    )
    add(
        "--start",
        type=_cell,
        metavar="R,C",
        help="row and column, from 0,0 at the top left (default: the file's own mark, or else "
        "its open corner or first gap)",
    )
    add(
        "--goal",
        type=_cell,
        action="append",
        metavar="R,C",
        help="where to go; repeat it to end at any of several",
    )
    add("--walls", help="the wall characters of a text, or dark or light for a picture")


def _describe_solve(parser: argparse.ArgumentParser) -> None:
    _describe_maze(parser)
    add = parser.add_argument
    add(
        "--method",
        choices=("shortest", "backtrack", "longest"),
        default="shortest",
        help="backtrack gives the first path of a depth-first search (default: shortest)",
    )
    _describe_order(parser)
    add("--diagonal", action="store_true", help="let the shortest path step diagonally")
    _describe_timeout(parser)
    add(
        "-o",
        "--output",
        metavar="OUT",
        help="write the solved maze to a .png or .txt, or the backtracking search to a .gif",
    )
    add("--json", action="store_true", help='print {"steps": N, "path": [[row, col], ...]}')


def _describe_paths(parser: argparse.ArgumentParser) -> None:
    _describe_maze(parser)
    _describe_order(parser)
    parser.add_argument("--limit", type=_positive, metavar="N", help="stop after N paths")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each path")


def _describe_count(parser: argparse.ArgumentParser) -> None:
    _describe_maze(parser)
    _describe_timeout(parser)


def _describe_generate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rooms", type=_rooms, metavar="ROWS[xCOLS]", help="rooms; 10x20 makes 21 x 41 cells")
    add(
        "--algorithm",
        default="backtracker",
        metavar="NAME",
        help="backtracker (the default), prim, kruskal, wilson, eller, sidewinder, binary_tree "
        "or division",
    )
    add("--loops", type=float, default=0, metavar="P", help="share of dead ends to open, 0 to 1")
    add("--seed", type=int, metavar="N", help="the same seed gives the same maze")
    add("-o", "--output", metavar="OUT", help="write to a .txt, .csv, .npy, .map or .png")


def _describe_order(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--order", metavar="ESWN", help="the order in which backtracking tries the four directions"
    )


def _describe_timeout(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--timeout", type=float, metavar="S", help="give up a count or longest path after S seconds"
    )


def _cell(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"[(\[ ]*(-?\d+)(?: *, *| +)(-?\d+)[)\] ]*", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a row and a column, such as 0,3")
    return int(match[1]), int(match[2])


def _rooms(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d+)(?:[xX](\d+))?", text)
    if match is None:
        raise argparse.ArgumentTypeError(f"{text!r} is not a number of rooms, such as 10 or 10x20")
    return int(match[1]), int(match[2] or match[1])


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
