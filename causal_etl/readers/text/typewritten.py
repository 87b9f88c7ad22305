"""Text laid out with spaces, as filings were before HTML: its prose, without its tables and rules."""

import re
from collections.abc import Iterator

from causal_etl.readers.text.characters import clean
from causal_etl.readers.text.paragraphs import PAGE_BREAK, Paragraph, is_sentence
from causal_etl.readers.text.unwrap import unwrap

_FIGURE = r"[-–—$€£(+]*\d[\d,.]*[%)x]*|[-–—]+|[A-Z]-\d+|\*|N/?[AM]"
_LAST_COLUMNS = re.compile(rf"(?:\S {{3}}|\. ?\. ?\. ?)[ $€£]*+(?:{_FIGURE})(?:[ $€£%)]++(?:{_FIGURE}))*+[ %)]*$")
_RULE = re.compile(r"^[-=_*+| ]{3,}$", re.M)
_TAG = re.compile(r"</?(TABLE|CAPTION|S|C|FN|F\d+|R)>", re.I)


def is_table_row(line: str) -> bool:
    """Whether a line ends in figures that stand apart in columns."""
    return bool(_LAST_COLUMNS.search(line[-200:].rstrip()))


def is_table_heading(line: str) -> bool:
    """Whether a line is short labels set out in columns. A gap near its start only follows a bullet or a number."""
    return "    " in line.strip()[12:] and all(cell.count(" ") < 6 for cell in re.split(" {4,}", line))


def paragraphs_in(text: str) -> Iterator[Paragraph]:
    text = re.sub(r"(?i)<PAGE>[ \d]*|\f", f"\n\n{PAGE_BREAK.text}\n\n", text)
    text = "\n".join(line.expandtabs().rstrip() for line in clean(text).split("\n"))
    text = re.sub(r"(?m)^- (?=-)", "", text)  # EDGAR's mail wrapper escapes a leading dash
    text = re.sub(r"(?is)<CAPTION>(?:(?!</?TABLE>).){0,3000}?<S>", "", text)  # a table's column headings
    blocks = re.split(r"\n\s*\n", _RULE.sub("", _TAG.sub("", text)))
    return map(Paragraph, unwrap("\n\n".join(map(_prose, blocks))))


def _prose(block: str) -> str:
    lines = block.split("\n")
    in_columns = sum(is_table_row(line) or is_table_heading(line) for line in lines)
    if not in_columns:
        return block
    rest = "\n".join(line for line in lines if not is_table_row(line))
    if in_columns < len(lines) / 4:
        return rest
    return "\n\n".join(text for text in unwrap(rest) if is_sentence(text) and text.endswith((".", ":")))
