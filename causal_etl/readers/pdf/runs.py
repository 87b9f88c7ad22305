"""The runs of text on a PDF page, and where each one is."""

import math
import re
from ctypes import c_double, create_string_buffer
from typing import Any

from pypdfium2 import raw

from causal_etl.readers.pdf.layout import Line
from causal_etl.readers.text import one_line

_WORD = re.compile(r"[^\s\x00\x02\ufffe]+[\x02\ufffe]?")  # PDFium marks a hyphen at a line's end so, and runs on
_BOLD = re.compile(rb"bold|black|heavy|demi", re.I)
_WIDEST_SPACE = 0.9  # in heights of type; a wider gap is between columns


def runs_of_text(page: Any) -> list[Line]:
    """Words that sit side by side on one baseline, in the order drawn. Closing the page frees what this opens."""
    layer = page.get_textpage()
    handle = layer.raw
    text = "".join(chr(min(raw.FPDFText_GetUnicode(handle, index), 0x10FFFF)) for index in range(layer.count_chars()))
    words = list(_WORD.finditer(text))
    if not words:
        return []
    angle = raw.FPDFText_GetCharAngle(handle, words[len(words) // 2].start())  # a page may lie on its side
    cos, sin = math.cos(angle), math.sin(angle)
    box, x, y, font = raw.FS_RECTF(), c_double(), c_double(), create_string_buffer(128)

    def extent(index: int) -> tuple[float, float, float]:
        raw.FPDFText_GetLooseCharBox(handle, index, box)
        ends = box.left * cos - box.top * sin, box.right * cos - box.bottom * sin
        return min(ends), max(ends), abs((box.top - box.bottom) * cos) + abs((box.right - box.left) * sin)

    def is_bold(index: int) -> bool:
        raw.FPDFText_GetFontInfo(handle, index, font, len(font), None)
        return bool(_BOLD.search(font.value))

    runs: list[Line] = []
    for word in words:
        left, _, height = extent(word.start())
        _, right, _ = extent(word.end() - 1)
        raw.FPDFText_GetCharOrigin(handle, word.start(), x, y)
        depth = -(x.value * sin + y.value * cos)
        last = runs[-1] if runs else None
        if last and last.is_level_with(depth) and -last.size < left - last.right < last.size * _WIDEST_SPACE:
            last.text += f" {word[0]}"
            last.right = right
            last.bold = last.bold and is_bold(word.start())
            if height > last.size * 1.2 and len(last.text) - len(word[0]) < 5:  # it began with a footnote mark
                last.size, last.depth = height, depth
        else:
            runs.append(Line(word[0], left, right, depth, max(height, 1), is_bold(word.start())))
    for run in runs:
        run.text = one_line(re.sub("[\x02\ufffe\xad]$|[\x02\ufffe]", "-", run.text))
    return [run for run in runs if run.text]
