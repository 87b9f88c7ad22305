"""Markdown in a record's body, as scrapers and language-model tools write it, reduced to its words."""

import re
from functools import cache
from typing import Any

_LINK = r"\]\((?:https?:|mailto:|[#/]|[\w./-]+\.\w{2,4}\))"
_EMPHASIS = r"(?<![\w*])(?P<mark>\*{1,3}|_{1,3})[\w$€£(\"“][^*_\n]{0,500}(?<=\S)(?P=mark)(?![\w*])"
_MARKED = re.compile(f"{_LINK}|{_EMPHASIS}")
_HEADING = re.compile(r"^#{1,6} +(\S.*)", re.M)
_LONGEST_LINE = 100_000


def without_markdown(text: str) -> str:
    """Only lines that surely hold Markdown are parsed, so that a footnote's star stays."""
    if "# " in text:
        text = _HEADING.sub(lambda heading: f"\n{heading[1].rstrip('# ')}\n", text)
    if not ("](" in text or "*" in text or "_" in text):
        return text
    return "\n".join(
        _words(line) if len(line) < _LONGEST_LINE and _MARKED.search(line) else line for line in text.split("\n")
    )


def _words(line: str) -> str:
    [inline] = _parser().parseInline(line)
    return "".join(token.content for token in inline.children if token.type != "image")


@cache
def _parser() -> Any:
    from markdown_it import MarkdownIt  # loads only for text that needs it

    return MarkdownIt("commonmark", {"html": False}).disable("autolink")
