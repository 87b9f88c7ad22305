"""Flattens the markup inside a page's sentences, which the article finder would prune as if it were a widget."""

import re

from lxml import etree
from lxml.html import HtmlElement

from causal_etl.readers.text import styles
from causal_etl.readers.text.paragraphs import is_sentence
from causal_etl.readers.text.raised import raised, settle
from causal_etl.readers.text.subheads import is_glued

_INLINE = re.compile(
    r"[abiqsu]|abbr|bdi|button|cite|code|data|del|dfn|em|font|ins|label|mark|nobr|small|span|strike|strong|su[bp]|time"
    r"|\w+-[\w-]+"  # a site's own elements
)
_BLOCKS = ("p", "li", "h1", "h2", "h3", "h4", "div", "blockquote", "dd", "section", "article")
# Most of a page is boxes within boxes, which libxml2 passes over far faster than Python could.
_INNERMOST = etree.XPath("//*[self::p or self::h2 or self::h3 or self::div[not(*)]][@hidden or @class or @style]")
_WITH_MARKUP = etree.XPath(
    "descendant-or-self::*[* or comment()][self::p or text()[normalize-space()] or sup or span/sup]"
)


def flatten_sentences(tree: HtmlElement) -> None:
    for block in _INNERMOST(tree):
        if styles.is_unseen_block(block.tag, block.attrib) and "none" not in block.get("style", ""):  # "Read more"
            block.drop_tree()
    for block in _WITH_MARKUP(tree):
        if block.tag in _BLOCKS and len(block) and _is_running_text(block):
            if block[0].tag in ("b", "strong") and not (block.text or "").strip():
                _set_off(block[0])
            if block.tag == "div" and all(_INLINE.fullmatch(str(child.tag)) for child in block):
                block.tag = "p"
            _flatten(block)
            for element in (block, *(child for child in block if child.tag == "a")):
                element.text = settle(element.text or "", opens_paragraph=element is block)
            for child in block:
                child.tail = settle(child.tail or "", opens_paragraph=child.tag == "br")


def flatten_layout_tables(tree: HtmlElement) -> None:
    """Tables are left out of an article, but one that is mostly sentences only lays them out."""
    for table in tree.xpath("//table[not(.//table)]"):
        cells = [" ".join(cell.text_content().split()) for cell in table.iter("td", "th")]
        if 2 * sum(len(cell) for cell in cells if is_sentence(cell)) > sum(map(len, cells)):
            for element in list(table.iter("table", "tbody", "tr", "td", "th")):
                is_paragraph = element.tag in ("td", "th") and next(element.iter(*_BLOCKS), None) is None
                element.tag = "p" if is_paragraph else "div"


def _is_running_text(block: HtmlElement) -> bool:
    if block.find("sup") is not None or block.find("span/sup") is not None:
        return True
    if any((text or "").strip(" \t\n\xa0|·•") for text in (block.text, *(child.tail for child in block))):
        return block.tag in ("p", "h1", "h2", "h3", "h4") or is_sentence(" ".join(block.text_content().split()))
    return block.tag == "p" and is_sentence(block.text_content().strip())


def _set_off(bold: HtmlElement) -> None:
    if is_glued(bold.text_content(), bold.tail or ""):
        line_break = bold.makeelement("br")
        line_break.tail, bold.tail = bold.tail, None
        bold.addnext(line_break)


def _flatten(parent: HtmlElement) -> None:
    for element in list(parent):
        if element.tag is etree.Comment:
            element.drop_tree()
        elif not _INLINE.fullmatch(str(element.tag)):
            continue
        elif element.tag == "s" or styles.is_unseen(element.tag, element.attrib):  # in old filings <S> is a column
            element.drop_tree()
        elif styles.is_raised(element.tag, element.attrib):
            words = element.text_content()
            element.clear(keep_tail=True)
            element.text = raised(words)
            element.drop_tag()
        else:
            _flatten(element)
            if "frac" in element.get("class", ""):
                element.text = f" {element.text or ''}"
            if element.tag == "a":  # links stay, since a paragraph that is all links is a menu
                element.attrib.pop("class", None)
            else:
                element.drop_tag()
