"""The ratios that have a target, as a bar chart in SVG."""

from html import escape
from math import ceil, log10

from benchmarks.tables import speedup

LETTER, BARS, MARGIN, ROW = 7, 340, 60, 22  # in pixels


def svg(jobs):
    rows = [
        (_label(job, line), line.mean)
        for job in jobs
        for line in job.lines
        if (line.target or 0) >= 1
    ]
    left = LETTER * max([2, *(len(label) for label, _ in rows)])
    decades = ceil(log10(max([10, *(ratio for _, ratio in rows)])))
    width, bottom = left + BARS + MARGIN, ROW * (len(rows) + 1.5)

    def length(ratio):
        return round(BARS * max(0, log10(ratio)) / decades)

    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {bottom + ROW:g}" '
        'font-family="sans-serif" font-size="12">',
        '<rect width="100%" height="100%" fill="white"/>',
        _text(left, ROW - 4, "Times faster (geometric mean, log scale)"),
    ]
    for ratio in (10**power for power in range(decades + 1)):
        x = left + length(ratio)
        parts.append(f'<path d="M{x} {ROW + 4}V{bottom:g}" stroke="#ddd"/>')
        parts.append(_text(x, bottom + 14, speedup(ratio), "middle"))
    for number, (label, ratio) in enumerate(rows):
        y, bar = ROW * (number + 1.5), length(ratio)
        parts.append(_text(left - 8, y + 12, label, "end"))
        parts.append(f'<rect x="{left}" y="{y:g}" width="{bar}" height="16" fill="#2b6cb0"/>')
        parts.append(_text(left + bar + 4, y + 12, speedup(ratio)))
    return "\n".join([*parts, "</svg>\n"])


def _label(job, line):
    rivals = "the fastest peer" if line.rivals.startswith("the fastest") else line.rivals
    return f"{job.name}, against {rivals}"


def _text(x, y, words, anchor="start"):
    return f'<text x="{x}" y="{y:g}" text-anchor="{anchor}">{escape(words)}</text>'
