"""The runs of text on a PDF page, and where each one is."""

import math
import re
from ctypes import c_double, c_uint, create_string_buffer
from itertools import groupby
from statistics import median, median_low
from typing import Any

from pypdfium2 import raw

from causal_etl.readers.pdf.layout import Line
from causal_etl.readers.text import one_line
from causal_etl.readers.text.raised import raised

_WORD = re.compile(r"[^\s\x00\x02\ufffe]+[\x02\ufffe]?")  # PDFium marks a hyphen at a line's end so, and runs on
_MAY_HOLD_A_MARK = re.compile(r"\d[/⁄]\d|\w\W?[\d)][%,.;:)”]+$")  # where its first and last characters do not show it
_BOLD = re.compile(rb"bold|black|heavy|demi", re.I)
_WIDEST_SPACE = 0.9  # in heights of type; a wider gap is between columns
_SMALLER = 0.87
_ASKEW = math.radians(10)
_PALE = range(170, 250)  # of 255. White is for a title on a dark ground.
_WATERMARK_SIZE = 2.5  # times the page's usual type


def runs_of_text(page: Any) -> tuple[list[Line], list[str]]:
    """Words that sit side by side on one baseline, in the order drawn, and the words that lie across them.

    Closing the page frees what this opens.
    """
    layer = _Layer(page)
    runs: list[Line] = []
    turned: list[str] = []
    for word in layer.words:
        first, final = word.start(), word.end() - 1
        left, _, height = layer.extent(first)
        _, right, final_height = layer.extent(final)
        depth, text = layer.depth(first), word[0]
        last = runs[-1] if runs else None
        if not (last and last.is_level_with(depth) and -last.size < left - last.right < last.size * _WIDEST_SPACE):
            last = None
        if (not last or height > last.size * 1.2) and layer.is_turned(first):
            turned.append(text)
            continue
        if (not last or height > last.size * 1.2) and layer.is_watermark(first, height):
            continue
        if not _SMALLER < final_height / max(height, 0.1) < 1 / _SMALLER or _MAY_HOLD_A_MARK.search(text):
            text, height, depth = layer.with_marks(word)
        if not last:
            runs.append(Line(text, left, right, depth, max(height, 1), layer.is_bold(first)))
            continue
        if _is_raised(height, depth, last.size, last.depth):
            last.text += raised(f" {text}")
        else:
            last.text += f" {text}"
            last.bold = last.bold and layer.is_bold(first)
        last.right = right
        if height > last.size * 1.2 and len(last.text) - len(text) < 5:  # it began with a footnote mark
            last.size, last.depth = height, depth
    for run in runs:
        run.text = one_line(re.sub("[\x02\ufffe\xad]$|[\x02\ufffe]", "-", run.text))
    return _without_watermarks([run for run in runs if run.text]), turned


def _is_raised(height: float, depth: float, size: float, baseline: float) -> bool:
    return height < size * _SMALLER and baseline - depth > size * 0.12


def _without_watermarks(runs: list[Line]) -> list[Line]:
    """A level watermark is in very large type, and has lines of text running through it."""
    usual = median(run.size for run in runs) if runs else 0

    def covers(large: Line, run: Line) -> bool:
        shared = min(large.right, run.right) - max(large.left, run.left)
        return run.size < large.size / 2 and 0 < large.depth - run.depth < large.size * 0.5 and shared > large.size

    return [run for run in runs if run.size < usual * _WATERMARK_SIZE or not any(covers(run, other) for other in runs)]


class _Layer:
    """A page's characters, measured along the way that most of them run: a page may lie on its side."""

    def __init__(self, page: Any) -> None:
        self._layer = page.get_textpage()
        self._handle = handle = self._layer.raw
        self._box, self._matrix, self._x, self._y = raw.FS_RECTF(), raw.FS_MATRIX(), c_double(), c_double()
        self._font = create_string_buffer(128)
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(self._layer.count_chars()))
        self.words = list(_WORD.finditer("".join(chr(min(code, 0x10FFFF)) for code in codes)))
        sample = self.words[:: len(self.words) // 15 + 1]
        self._angle = median_low(self._direction(word.start()) for word in sample) if sample else 0
        self._cos, self._sin = math.cos(self._angle), -math.sin(self._angle)
        self._usual = median(self.extent(word.start())[2] for word in sample) if sample else 0

    def extent(self, index: int) -> tuple[float, float, float]:
        """A character's left, right and height."""
        box, cos, sin = self._box, self._cos, self._sin
        raw.FPDFText_GetLooseCharBox(self._handle, index, box)
        ends = box.left * cos - box.top * sin, box.right * cos - box.bottom * sin
        return min(ends), max(ends), abs((box.top - box.bottom) * cos) + abs((box.right - box.left) * sin)

    def depth(self, index: int) -> float:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return -(self._x.value * self._sin + self._y.value * self._cos)

    def is_bold(self, index: int) -> bool:
        raw.FPDFText_GetFontInfo(self._handle, index, self._font, len(self._font), None)
        return bool(_BOLD.search(self._font.value))

    def is_turned(self, index: int) -> bool:
        return abs(math.remainder(self._direction(index) - self._angle, math.tau)) > _ASKEW

    def is_watermark(self, index: int, height: float) -> bool:
        """Very large and pale."""
        if height < self._usual * _WATERMARK_SIZE:
            return False
        channels = [c_uint(255) for _ in "RGBA"]
        raw.FPDFText_GetFillColor(self._handle, index, *channels)
        *colour, opacity = (channel.value for channel in channels)
        return min(colour) in _PALE or opacity < 128

    def with_marks(self, word: re.Match[str]) -> tuple[str, float, float]:
        """The word with what is raised in it marked, and the height and depth of the rest."""
        places = [(self.extent(index)[2], self.depth(index)) for index in range(*word.span())]
        size, baseline = max(places)
        flags = (_is_raised(height, depth, size, baseline) for height, depth in places)
        groups = groupby(zip(word[0], flags, strict=True), key=lambda pair: pair[1])
        pieces = ((is_raised, "".join(character for character, _ in group)) for is_raised, group in groups)
        return "".join(raised(piece) if is_raised else piece for is_raised, piece in pieces), size, baseline

    def _direction(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        return math.atan2(self._matrix.b, self._matrix.a)
