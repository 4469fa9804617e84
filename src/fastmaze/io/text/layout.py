"""How rows are split into cells: by commas, semicolons, tabs or spaces, or a character each."""

import re

import numpy as np

from fastmaze.io.lines import Lines, quoted
from fastmaze.io.table import UNREADABLE, Table
from fastmaze.io.text.legend import ARROWS, MARKS

_FIELD = r"(?i).|[-+]?\d+([.,]\d*)?(e[-+]?\d*)?|true|false|nan|([\"']).+\3"


def read_table(body: Lines, walls: str | None) -> Table:
    sample = body.sample()
    if all(re.fullmatch(r"([\"'])[^\"']{2,}\1,?", line) for line in sample):
        body = _unquoted(body)
        sample = body.sample()
    separator = _find_separator(sample, walls or "")
    if separator:
        return read_fields(body, separator)
    indent = (body.firsts - body.begins).min()
    return read_characters(body, int(indent))


def read_characters(body: Lines, indent: int = 0) -> Table:
    table = Table.read(body, body.begins + indent, body.lasts)
    if UNREADABLE in table.counts:
        raise table.fault(table.holds(UNREADABLE), "the text is not UTF-8; save it as UTF-8")
    return table


def read_fields(body: Lines, separator: str) -> Table:
    labels = _count_labels(body, separator) if len(body) > 1 else None
    if labels is not None:
        body = body[1:]
    # A tab at the start of a line ends an empty field.
    table = Table.read(
        body, body.begins if separator == "\t" else body.firsts, body.lasts, separator
    )
    if labels and table.cells.shape[1] > labels:
        table = table.part(slice(None), slice(labels, None))
    if UNREADABLE in table.counts:
        row, col = table.find(UNREADABLE)[0].tolist()
        fields = body.ink(row, None).split(None if separator == " " else separator)
        field = fields[min(col + (labels or 0), len(fields) - 1)].strip()
        raise body.fault(row, f"{quoted(field)} is not a cell; use a number or one character")
    return table


def _find_separator(sample: list[str], walls: str) -> str:
    # A comma comes after the others, beside which it is a decimal comma.
    for separator in "\t;,":
        if separator not in walls and 2 * sum(separator in line for line in sample) > len(sample):
            spaced_decimals = separator == "," and re.match(r"\d,\d+ \d,\d+( |$)", sample[0])
            return " " if spaced_decimals else separator
    has_bars = re.fullmatch(r"\|? ?\w ?(\| ?\w ?)+\|?", sample[0])
    if has_bars and not set("".join(sample)) & set("_-+"):
        return "|"
    return " " if " " not in walls and _spaces_separate(sample) else ""


def _spaces_separate(sample: list[str]) -> bool:
    """Whether spaces stand between the cells, rather than being floor."""
    rows = [line.split() for line in sample]
    if max(map(len, rows)) == 1:  # One column of floats; "1.0" could also be three cells.
        floats = all(re.fullmatch(r"\d\.0+(e\+00)?", line) for line in sample)
        return floats and (len(sample[0]) > 3 or "0.0" in sample)
    fields = [field for row in rows for field in row]
    valid = {field for field in set(fields) if re.fullmatch(_FIELD, field)}
    if sum(field in valid for field in fields) < 0.75 * len(fields):
        return False
    if any(len(field) > 2 and field != "100" and set(field) <= set("01") for field in valid):
        return False  # digits that run together
    text = " ".join(sample)
    ink = set(text) - set(MARKS + " ")
    if ink & set("|│" + ARROWS):
        return False
    if len(ink) > 1:  # Something else may be the floor.
        return len({len(row) for row in rows}) == 1 or "  " not in text or "0" in ink
    if ink == {"1"}:
        return all(re.fullmatch(r"(\S )*\S?", line) for line in sample)
    return ink <= set("0.")


def _count_labels(body: Lines, separator: str) -> int | None:
    """None unless the first line numbers the columns; else how many columns number the rows."""
    fields = [field.strip("\"' ") for field in body.ink(0).split(separator)]
    has_index = fields[0] == "" or (separator == "\t" and body.firsts[0] > body.begins[0])
    fields = [field for field in fields if field][:20]
    counts_up = any(fields == list(map(str, range(n, n + len(fields)))) for n in (0, 1))
    if not counts_up or len(fields) < 4 - has_index:
        return None
    return int(has_index and not body.ink(1).startswith(separator))


def _unquoted(body: Lines) -> Lines:
    """The inside of lines such as `"#..#",`."""
    firsts = body.firsts + 1
    lasts = body.lasts - 1 - (body.data[body.lasts - 1] == ord(","))
    wrong = (lasts <= firsts) | (body.data[body.firsts] != body.data[lasts])
    if wrong.any():
        raise body.fault(int(wrong.argmax()), "the row is not in quotes, as the others are")
    return Lines(body.data, np.stack([firsts, firsts, lasts, lasts, body.numbers], axis=1))
