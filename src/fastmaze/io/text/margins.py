"""Finding the rows of a maze among the titles, comments and lines of numbers around them."""

import re
from itertools import pairwise

from fastmaze.io.lines import Lines, quoted

# A word of these letters alone may be a piece of a row, such as "XSX".
_MAZE_LETTERS = "abefgopswx"
_VALUES = ("true", "false", "nan")
MOST_NOTES = 5000  # lines of text around a maze
_REACH = 24  # After this many rows on end, the maze has begun.

_NUMBERS = r"(?:# ?)?[(\[]?\d{1,9}(?:[\s,;x×()\[\]]+\d{1,9}){0,5}[\s,;)\]]*"  # noqa: RUF001


def split(lines: Lines, walls: str | None) -> tuple[Lines, Lines]:
    """Return the rows and the other lines. Nothing that could be a row goes with the others."""
    prose = _find_prose(lines, walls)
    bounds = [-1, *prose, len(lines)]
    runs = [(a + 1, b) for a, b in pairwise(bounds) if b > a + 1]
    first, stop = max(runs, key=lambda run: _size(lines, *run), default=(0, 0))
    if stop == first or (stop - first == 1 and len(prose) > 2):
        found = quoted(lines.ink(0))
        raise lines.fault(0, f"there is no maze here, only text such as {found}")
    model = lines.ink(min(max(first + 3, (first + stop) // 2), stop - 1))
    sample = lines[first:stop].sample()
    for other in runs:
        if other != (first, stop):
            _check_is_no_maze(lines, *other, model, stop if other[0] > first else first - 1)
    while first > 0 and _is_spoilt_row(lines.ink(first - 1), model, sample):
        first -= 1
    while stop < len(lines) and _is_spoilt_row(lines.ink(stop), model, sample):
        stop += 1
    first, stop = _without_rulers(lines, first, stop)
    first += _count_header(lines[first:stop], model)
    stop -= _count_footer(lines[first:stop], model)
    return lines[first:stop], lines.without(first, stop)


def is_prose(line: str, walls: str | None) -> bool:
    if line.startswith(("//", "```", '"""', "'''", "/*", "*/", "sep=")) and line[0] not in (
        walls or ""
    ):
        return True
    if line.isascii() and line.lower() == line.upper():
        return False  # It has no letter, like nearly every row.
    unmarked = re.findall(r"[^\W\d_abefgs]", line.lower())
    if len(unmarked) > 2 and len(set(unmarked)) == 1:
        return False  # One letter, again and again, is a wall.
    letters = set(_MAZE_LETTERS + (walls or "").lower())
    return any(
        word not in _VALUES and len(set(word)) > 1 and not letters.issuperset(word)
        for word in re.findall(r"[^\W\d_]{2,}", line.lower())
    )


def is_numbers(line: str) -> bool:
    return re.fullmatch(_NUMBERS, line) is not None


def _find_prose(lines: Lines, walls: str | None) -> list[int]:
    """The lines of words near the top and the bottom. Any further in fail later, as rows."""
    found = set()
    for order in (range(len(lines)), reversed(range(len(lines)))):
        rows = 0
        for index in order:
            if index in found or is_prose(lines.ink(index), walls):
                found.add(index)
                rows = 0
                if len(found) > MOST_NOTES:
                    raise lines.fault(
                        0, f"there is no maze here, but over {MOST_NOTES} lines of text"
                    )
            elif (rows := rows + 1) == _REACH:
                break
    return sorted(found)


def _size(lines: Lines, first: int, stop: int) -> int:
    """How much ink a run of lines has. A long ruler must not outweigh a small maze."""
    if stop - first <= 2 and all(_is_ruler(lines.ink(index)) for index in range(first, stop)):
        return 0
    return int((lines.lasts[first:stop] - lines.firsts[first:stop]).sum())


def _is_ruler(line: str) -> bool:
    return re.fullmatch(r"(?:(?:#|//) ?)?([-=~*#_─═])\1*|[,;\t]+", line) is not None


def _check_is_no_maze(lines: Lines, first: int, stop: int, model: str, between: int) -> None:
    for index in range(first, stop):
        line = lines.ink(index)
        like_a_row = len(line) == len(model) and set(line) <= set(model + "#01")
        if like_a_row or not (_is_ruler(line) or is_numbers(line) or len(line) < len(model) / 2):
            raise lines.fault(
                between,
                f"{quoted(lines.ink(between))} stands between lines that look like rows; "
                "keep one maze in a file, with any text above or below it",
            )


def _is_spoilt_row(line: str, model: str, sample: list[str]) -> bool:
    """Whether a line with a word in it is yet a row: one with a slip, or a remark at its end."""
    if re.match(r"(?i)\W*(start|goal|end|exit|finish)\b", line):
        return False
    known = [symbol in "".join(sample) for symbol in line]
    if len(model) > 2 and all(known[: len(model)]) and line[len(model) :][:1].isspace():
        return True
    cells, width = set(_fields(" ".join(sample))), len(_fields(model))
    if width > 1 and sum(field in cells for field in _fields(line)) >= max(2, 0.6 * width):
        return True
    return len(line) == len(model) and (
        sum(known) >= 0.6 * len(line) or line[0] == line[-1] == model[0]
    )


def _without_rulers(lines: Lines, first: int, stop: int) -> tuple[int, int]:
    """Leave out lines that underline a title or close a comment."""

    def is_foreign(index: int, rest: Lines, beside_prose: bool) -> bool:
        line = lines.ink(index)
        if len(rest) == 0 or not _is_ruler(line):
            return False
        if line[0] in ",;":
            return True
        sample = rest.sample()
        width = max(map(len, sample))
        fits = abs(len(line) - width) <= min(2, len(line) // 4)
        if line[-1] in "".join(sample):
            # A short top wall may have lost its trailing spaces, unless a whole one follows.
            inner = rest.ink(0 if index == first else -1)
            return (
                beside_prose
                and not fits
                and (line == "#" or len(line) > width or inner.count(line[-1]) > 0.8 * width)
            )
        has_fields = all(len(_fields(row)) > 1 and row[0].isdigit() for row in sample)
        return line[-1] in "=~" or has_fields or (beside_prose and not fits)

    while is_foreign(first, lines[first + 1 : stop], first > 0):
        first += 1
    while is_foreign(stop - 1, lines[first : stop - 1], stop < len(lines)):
        stop -= 1
    return first, stop


def _fields(line: str) -> list[str]:
    return [field for field in re.split(r"[\s,;]+", line) if field]


def _count_header(body: Lines, model: str) -> int:
    """How many lines of numbers, which give the size or the ends, stand above the rows."""
    top = body.ink(0)
    if len(top) == len(model) and set(top) <= set("01 ,;\t"):
        return 0
    if len(_fields(model)) == 2 and len(body) > 2 and set(model) <= set("01 ,;\tSEG"):
        return int(sorted(_fields(top)) == sorted(["2", str(len(body) - 1)]))
    count = 0
    while count < min(6, len(body) - 1) and _is_note(body.ink(count), model):
        count += 1
    fields = {field for index in range(count) for field in _fields(body.ink(index))}
    return 0 if fields <= {"0", "1", "#"} else count  # Those are rows of the wrong length.


def _count_footer(body: Lines, model: str) -> int:
    """How many lines below the rows give the two ends. Anything less may be a row cut short."""
    for count in (2, 1):
        if len(body) > count:
            tail = [body.ink(-1 - index) for index in range(count)]
            numbers = re.findall(r"\d+", " ".join(tail))
            is_note = all(_is_note(line, model) for line in tail)
            if is_note and len(numbers) == 4 and (count == 2 or set(numbers) - {"0", "1"}):
                return count
    return 0


def _is_note(line: str, model: str) -> bool:
    if not is_numbers(line) or (line[0] == "#" and "#" in model):
        return False
    if set(line) <= set("01 ,;\t") and len(line) == len(model):
        return len(_fields(model)) == 1 < len(_fields(line))
    if not re.search(r"\d", model):
        return True
    if len(_fields(model)) > 1:
        # In a maze of ones and blanks, "1111" is a wall.
        return len(_fields(line)) != len(_fields(model)) and not re.search("[01]{4}", line)
    return len(_fields(line)) > 1 or len(line) != len(model)
