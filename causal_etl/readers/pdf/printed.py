"""A PDF as lines of text, for a database's export, whose fields are told by their lines."""

import re
from itertools import pairwise

from causal_etl.readers.pdf.layout import Line

_PAGE_MARGIN = re.compile(r"Page \d+ of \d+\b.*|© \d{4} Factiva, Inc\. All rights reserved\.")
_LINE_SPACING = 1.5


def printed_lines(pages: list[list[Line]]) -> str:
    """With a blank line wherever the page has a gap, or the type changes."""
    texts: list[str] = []
    for page in pages:
        lines = [line for line in page if not _PAGE_MARGIN.fullmatch(" ".join(line.text.split()))]
        texts += [line.text for line in lines[:1]]
        for above, line in pairwise(lines):
            is_apart = not line.matches(above) or line.depth - above.depth > _LINE_SPACING * line.size
            texts.append(f"\n{line.text}" if is_apart else line.text)
    return "\n".join(texts)
