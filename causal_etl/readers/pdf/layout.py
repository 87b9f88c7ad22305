"""From runs of text on a page to paragraphs: columns in order, lines joined, tables left out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

from causal_etl.readers.text.paragraphs import PAGE_NUMBER, Paragraph
from causal_etl.readers.text.typewritten import is_table_heading, is_table_row
from causal_etl.readers.text.unwrap import BULLET, ENDS_SENTENCE, Joiner, runs_on, starts_small


@dataclass(slots=True)
class Line:
    text: str
    left: float
    right: float
    depth: float  # of the baseline; grows down the page
    size: float
    bold: bool

    def is_level_with(self, depth: float) -> bool:
        return abs(self.depth - depth) < self.size * 0.55

    def matches(self, other: "Line") -> bool:
        return abs(self.size - other.size) < 0.12 * self.size


def in_reading_order(runs: list[Line]) -> list[Line]:
    """Down each column in turn, whatever order the file drew them in. Text across the gutter divides the page."""
    runs = sorted(runs, key=lambda run: run.depth)
    gutter = _gutter(runs)
    if gutter is None:
        return _rows(runs)
    lines: list[Line] = []
    for across, group in groupby(runs, key=lambda run: run.left < gutter < run.right):
        band = list(group)
        left, right = [run for run in band if run.left < gutter], [run for run in band if run.left >= gutter]
        if across or not any(map(_is_prose, left)) or not any(map(_is_prose, right)):
            lines += _rows(band)
        else:
            lines += in_reading_order(left) + in_reading_order(right)
    return lines


def paragraphs_from(lines: list[Line], joiner: Joiner) -> Iterator[Paragraph]:
    steps = [(b.depth - a.depth) / a.size for a, b in pairwise(lines) if b.depth > a.depth and runs_on(a.text, b.text)]
    spacing = median(steps) if steps else 1.2
    groups: list[list[Line]] = [[]]
    for index, line in enumerate(lines):
        if is_table_row(line.text):
            groups.append([])
        elif PAGE_NUMBER.fullmatch(line.text) and (not index or _stands_apart(line, lines[index - 1])):
            groups += [[line], []]
        elif groups[-1] and _continues(groups[-1], line, spacing, lines[max(0, index - 4) : index + 3]):
            groups[-1].append(line)
        else:
            groups.append([line])
    for group in filter(None, groups):
        text = joiner.join(" ".join(line.text.split()) for line in group)
        if text.endswith(".") or sum(is_table_heading(line.text) for line in group) < len(group) / 3:
            yield Paragraph(text, all(line.bold for line in group))


def headline(lines: list[Line]) -> str | None:
    """The first text in the page's largest type, if that stands out."""
    lines = [line for line in lines if sum(map(str.isalpha, line.text)) > 3]
    if not lines:
        return None
    largest, usual = max(lines, key=lambda line: round(line.size)), median(line.size for line in lines)
    if largest.size < usual * 1.1 and len(lines) > 8:
        return next((" ".join(line.text.split()) for line in lines[:5] if line.bold), None)
    words = largest.text.split()
    for count, (above, line) in enumerate(pairwise(lines[lines.index(largest) :]), start=2):
        if not line.matches(largest) or not 0 < line.depth - above.depth < largest.size * 1.6:
            break
        if count > 4:  # a paragraph, on a page with no larger type
            return None
        words += line.text.split()
    title = " ".join(words)
    return None if title.endswith(".") or len(title) > 200 else title


def _is_prose(run: Line) -> bool:
    return run.text.count(" ") >= 2 and sum(map(str.islower, run.text)) > len(run.text) / 2


def _gutter(runs: list[Line]) -> float | None:
    """Just left of the edge where most prose starts that has other prose beside it."""
    prose = list(filter(_is_prose, runs))
    edges = Counter(
        round(run.left)
        for index, run in enumerate(prose)
        if any(
            other.right < run.left and abs(other.depth - run.depth) < run.size
            for other in prose[max(0, index - 4) : index + 5]
        )
    )
    edge = max(edges, key=lambda x: (edges[x], -x), default=None)
    return edge - 3 if edge is not None and edges[edge] >= 2 else None


def _rows(runs: list[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for run in runs:
        if rows and (rows[-1][0].is_level_with(run.depth) or run.is_level_with(rows[-1][0].depth)):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [_merged(sorted(row, key=lambda run: run.left)) for row in rows]


def _merged(row: list[Line]) -> Line:
    """One line, with four spaces for each gap as wide as a table's."""
    text = row[0].text
    for before, run in pairwise(row):
        text += ("    " if run.left - before.right > run.size * 1.2 else " ") + run.text
    main = max(row, key=lambda run: len(run.text))
    return Line(text, row[0].left, row[-1].right, main.depth, main.size, all(run.bold for run in row))


def _stands_apart(line: Line, above: Line) -> bool:
    return line.depth - above.depth > line.size * 1.5 or abs(line.left - above.left) > line.size * 4


def _continues(group: list[Line], line: Line, spacing: float, nearby: list[Line]) -> bool:
    last = group[-1]
    step = (line.depth - last.depth) / last.size
    ended = bool(ENDS_SENTENCE.search(last.text[-12:]))
    if step < 2.5 * spacing and not ended and starts_small(line.text) and not BULLET.match(line.text):
        return abs(last.size - line.size) < 0.25 * last.size
    if not last.matches(line) or last.bold != line.bold or step > spacing * 1.25:
        return False
    if BULLET.match(line.text) and (ended or not line.text[0].isalnum() or last.text.endswith((";", "; and", "; or"))):
        return False
    if step <= 0:  # the top of the next column
        return not ended and (len(group) > 1 or runs_on(last.text, line.text))
    if ended and line.left > last.left + line.size * 0.7 and not BULLET.match(last.text):
        return False
    margin = max(other.right for other in [last, *nearby] if abs(other.left - last.left) < last.size * 4)
    next_word = (line.right - line.left) / len(line.text) * (len(line.text.split()[0]) + 1)
    is_full = len(last.text) > 20 and last.right + next_word * (1 if ended else 1.5) > margin - last.size * 2
    return is_full or runs_on(last.text, line.text)
