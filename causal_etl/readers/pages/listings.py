"""Pages that hold several articles, such as a blog's front page or a saved digest."""

import re
from collections import Counter, defaultdict
from itertools import takewhile

from lxml.html import HtmlElement

from causal_etl.readers.dates.datelines import DATE
from causal_etl.readers.text.digests import could_be_story
from causal_etl.readers.text.paragraphs import is_sentence

_HEADINGS = ("h1", "h2", "h3", "h4")
_DATED = ".//*[self::time or contains(@class, 'date') or contains(@class, 'Date')]"
_LINKED_HEADLINE = "(h2 | h3)[not(text()[normalize-space()])]/a[@href and not(starts-with(@href, '#'))]"
_MOST_OF_PAGE = 0.75  # what has this much of the prose is the page, and the rest is teasers


def articles_in(tree: HtmlElement) -> list[HtmlElement]:
    """Like elements that each have a headline and prose, and are <article>s, dated or linked. Empty if there is one."""
    _wrap_bare_articles(tree)
    alike: defaultdict[tuple[str, ...], dict[HtmlElement, int]] = defaultdict(dict)
    for parent in dict.fromkeys(map(_holder, tree.iter(*_HEADINGS))):
        if parent is None or parent.xpath("ancestor::aside | ancestor::nav | ancestor::footer | .//article"):
            continue
        is_marked = parent.tag == "article" or parent.xpath(_DATED)
        if (is_marked or parent.xpath(_LINKED_HEADLINE)) and (size := _prose_size(parent)):
            first_class = [] if parent.tag == "article" else parent.get("class", "").split()[:1]
            alike[(parent.tag, *first_class)][parent] = size
    found = max((each for each in alike.values() if len(each) > 1), key=lambda each: sum(each.values()), default={})
    is_nested = any(ancestor in found for element in found for ancestor in element.iterancestors())
    has_main = sum(element.find(".//h1") is not None for element in found) == 1
    if not found or is_nested or has_main or sum(found.values()) < _MOST_OF_PAGE * _prose_size(tree):
        return []
    is_alike = len({next(element.iter(*_HEADINGS)).tag for element in found}) == 1
    return list(found) if is_alike or max(found.values()) < _MOST_OF_PAGE * sum(found.values()) else []


def dated_links(tree: HtmlElement) -> list[dict[str, str]]:
    """The items of a page that is only a list of headlines, each with its date."""
    found = []
    for item in tree.xpath("//li[.//a][not(.//li or ancestor::nav or ancestor::aside or ancestor::footer)]"):
        link = max(item.iter("a"), key=lambda link: len(link.text_content()))
        beside = " ".join(item.itertext()).replace(link.text_content(), "")
        if len(link.text_content().split()) > 2 and (date := re.search(DATE, beside, re.I)):
            found.append({"title": link.text_content(), "date": date[0], "url": link.get("href", "")})
    return found if len(found) > 1 and not _prose_size(tree) else []


def headline_of(article: HtmlElement) -> str:
    return str(next(article.iter(*_HEADINGS)).text_content())


def _wrap_bare_articles(tree: HtmlElement) -> None:
    """Puts an <article> around each of several like headings that stand side by side, each above a <time>.

    With no dates, a rule must part each from the one before, and no prose may come before the first.
    """
    dated = tree.xpath("(//h1 | //h2 | //h3)[following-sibling::*[1]/descendant-or-self::time]")
    dated = dated or _ruled_off(tree)
    counts = Counter((heading.getparent(), heading.tag) for heading in dated)
    for heading in [heading for heading in dated if counts[heading.getparent(), heading.tag] > 1]:
        below = list(takewhile(lambda sibling: sibling.tag != heading.tag, heading.itersiblings()))  # noqa: B023
        article = tree.makeelement("article")
        heading.addprevious(article)
        article.extend([heading, *below])


def _ruled_off(tree: HtmlElement) -> list[HtmlElement]:
    ruled = tree.xpath("(//h1 | //h2 | //h3)[preceding-sibling::*[1][self::hr]]")
    alike = ruled[0].getparent().findall(ruled[0].tag) if ruled else []
    if not alike or not set(alike[1:]) <= set(ruled) or any(map(_prose_size, alike[0].xpath("preceding::p"))):
        return []
    return alike if all(could_be_story(each.text_content()) for each in alike) else []


def _holder(heading: HtmlElement) -> HtmlElement | None:
    """The nearest <article>, else the nearest element that has paragraphs too."""
    ancestors = list(heading.iterancestors())
    with_paragraphs = (
        element for element in ancestors[:3] if element.tag != "header" and element.find(".//p") is not None
    )
    return next((element for element in ancestors if element.tag == "article"), next(with_paragraphs, None))


def _prose_size(element: HtmlElement) -> int:
    return sum(len(text) for paragraph in element.iter("p") if is_sentence(text := paragraph.text_content().strip()))
