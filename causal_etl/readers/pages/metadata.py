"""A news page's headline, dates, address and site, from the places where publishers declare them."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress

from lxml.html import HtmlElement

from causal_etl.readers.articles import web_address
from causal_etl.readers.dates import Dates, Moment
from causal_etl.readers.dates.datelines import DATE
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.text import one_line
from causal_etl.readers.text.paragraphs import is_sentence

_PUBLISHED = (
    "article:published_time og:article:published_time datepublished parsely-pub-date sailthru.date pubdate publishdate "
    "publish-date publish_date publication_date dc.date.issued dcterms.issued dcterms.date dc.date date"
)
_UPDATED = "article:modified_time og:article:modified_time datemodified og:updated_time"
_SEPARATOR = re.compile(r" [-|–—:·»] ")
_BYLINES = (
    "//*[self::time or contains(@class, 'date') or contains(@class, 'Date') or contains(@class, 'time')]"
    "[not(ancestor::aside or ancestor::nav or ancestor::footer or ancestor::a)]"
)


class PageMetadata:
    def __init__(self, tree: HtmlElement, options: ReadOptions) -> None:
        self._tree = tree
        self._dates = Dates(options)
        self._declared: dict[str, str] = {}
        for name, value in (*self._meta_tags(), *self._linked_data()):
            if value.strip():
                self._declared.setdefault(name.lower(), one_line(value))

    def title(self) -> str | None:
        """The headline as the page shows it, without the site's name."""
        declared = [*self._all("og:title headline twitter:title"), one_line(self._tree.findtext(".//title") or "")]
        headings = [text for heading in self._tree.iter("h1") if (text := one_line(heading.text_content()))]
        confirmed = [
            text for text in headings if any(text in title and len(text) > len(title) / 3 for title in declared)
        ]
        is_site_alone = len(declared) == len(headings) == 1 and declared[0].count(" ") < 2 < headings[0].count(" ")
        if confirmed or not declared[0] or is_site_alone:
            return max(confirmed, key=len) if confirmed else next(iter(headings), None)
        *parts, last = _SEPARATOR.split(declared[0])
        is_site = parts and (last == self.site() or (len(declared) == 1 and len(last.split()) <= 4))
        return declared[0][: -len(last) - 3] if is_site else declared[0]

    def site(self) -> str | None:
        return next(self._all("og:site_name publisher application-name"), None)

    def url(self) -> str | None:
        """A front page's address is ignored: some sites give it for every article, which would make them all one."""
        addresses = map(web_address, [*self._tree.xpath("//link[@rel='canonical']/@href"), *self._all("og:url")])
        return next((url for url in addresses if url and url.rstrip("/").count("/") > 2), None)

    def published(self) -> Moment | None:
        declared = list(filter(None, map(self._dates.read_or_none, self._all(_PUBLISHED))))
        if declared:
            return next((moment for moment in declared if moment.precision == "time"), declared[0])
        return next(filter(None, map(self._dates.read_or_none, self._bylines())), None)

    def declares_date(self) -> bool:
        return any(self._all(_PUBLISHED))

    def is_one_article(self) -> bool:
        """By its own account. A page that lists articles may describe each of them."""
        return self._declared.get("og:type") == "article" or "article:published_time" in self._declared

    def updated(self) -> Moment | None:
        return self._dates.read_or_none(next(self._all(_UPDATED), None))

    def _all(self, names: str) -> Iterator[str]:
        return (self._declared[name] for name in names.split() if name in self._declared)

    def _meta_tags(self) -> Iterator[tuple[str, str]]:
        for tag in self._tree.xpath("//meta[@content] | //*[@itemprop='datePublished']"):
            for attribute in ("property", "name", "itemprop"):
                yield tag.get(attribute, ""), tag.get("content") or tag.get("datetime") or tag.text_content()

    def _linked_data(self) -> list[tuple[str, str]]:
        found: list[tuple[str, str]] = []

        def collect(item: dict[str, object]) -> object:
            if "datePublished" in item or "headline" in item:
                found[:0] = [(name, value) for name, value in item.items() if isinstance(value, str)]  # outermost first
                if isinstance(publisher := item.get("publisher"), dict):
                    found.append(("publisher", str(publisher.get("name", ""))))
            return item

        for script in reversed(self._tree.xpath("//script[@type='application/ld+json']/text()")):
            with suppress(ValueError, RecursionError):
                json.loads(script, strict=False, object_hook=collect)
        return found

    def _bylines(self) -> Iterator[str]:
        for element in self._tree.xpath(_BYLINES)[:5]:
            if _is_in_sentence(element):  # the day of an event, not of the article
                continue
            text = one_line(element.text_content())
            yield element.get("datetime") or text
            if len(text) < 100 and (date := re.search(DATE, text, re.I)):
                yield date[1]


def _is_in_sentence(element: HtmlElement) -> bool:
    parent = element.getparent()
    return parent is not None and parent.tag == "p" and is_sentence(parent.text_content().strip())
