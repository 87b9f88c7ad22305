"""News pages: the article, without the site around it."""

import re
import warnings
from collections.abc import Iterator
from copy import deepcopy
from dataclasses import replace
from urllib.parse import urljoin

from lxml import etree
from lxml.html import HtmlElement

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits, plain
from causal_etl.readers.articles import article, dated
from causal_etl.readers.dates.datelines import printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.pages import listings
from causal_etl.readers.pages.inline import flatten_layout_tables, flatten_sentences
from causal_etl.readers.pages.metadata import PageMetadata
from causal_etl.readers.tables.records import Record, documents
from causal_etl.readers.text import one_line
from causal_etl.readers.text.embedded import as_written
from causal_etl.readers.text.markup import text_of
from causal_etl.readers.text.subheads import set_apart
from causal_etl.readers.text.unwrap import rejoined

with warnings.catch_warnings(action="ignore"):  # about SOCKS proxies for a downloader that is never used
    import trafilatura

_BETWEEN_PAGES = re.compile(r"</html>\s*(?=<(?:!doctype|html))", re.I)
_SITE_FURNITURE = re.compile(r"<(a|nav|aside|footer|header|form|button)[\s>]", re.I)
# Set among the article's paragraphs, but about something else.
_ASIDE = re.compile(
    r"\W?((read (more|next|also)|also read|see also|more from [\w. ]+) ?:|reporting by (?-i:[A-Z])|advertisement$"
    r"|related( (article|stor|news|coverage|content|link|read|video|post|topic)\w*)? ?:)"
    r"|(?=.{0,300}$).*\b(?-i:Sign up|Subscribe)\b.{0,80}\b(newsletters?|inbox)\b",
    re.I,
)
_SETTINGS = trafilatura.settings.use_config()
_SETTINGS["DEFAULT"]["MIN_EXTRACTED_SIZE"] = "20"  # below this it takes the whole page instead, and news can be brief


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.PAGE_BYTES, "a web page")
    with file.open() as stream:
        pages = _BETWEEN_PAGES.split(stream.read())
    if len(pages) == 1:
        return _read_page(pages[0], file)
    return plain.numbered(item for html in pages for item in _read_or_rejected(html, file))


def _read_or_rejected(html: str, file: InputFile) -> Iterator[Document | Rejected]:
    try:
        yield from _read_page(html, replace(file, name=file.basename))  # one address cannot be that of each page
    except Unreadable as error:
        yield error.at("page")


def _read_page(html: str, file: InputFile) -> Iterator[Document | Rejected]:
    html = as_written(html)
    tree = trafilatura.load_html(html if "<html" in html.lower() else f"<html><body>{html}</body></html>")
    if tree is None:
        raise Unreadable("no_text", "The page is empty.")
    page = PageMetadata(tree, file.options)
    url, publisher, published, updated = page.url() or file.url, page.site(), page.published(), page.updated()
    _drop_code(tree)
    for line_break in tree.xpath("//h1//br | //h2//br | //h3//br"):
        line_break.tail = f" {line_break.tail or ''}"
        line_break.drop_tag()
    if not page.is_one_article() and (listed := listings.articles_in(tree)):
        yield from _listed(listed, url, publisher, file)
        return
    flatten_layout_tables(tree)
    flatten_sentences(tree)
    if not page.is_one_article() and (links := listings.dated_links(tree)):
        yield from documents(lambda: (Record(f"item {n}", link) for n, link in enumerate(links, start=1)), file)
        return
    title = page.title()
    body = _article_text(tree) if _SITE_FURNITURE.search(html) else text_of(html)
    if not body:
        raise Unreadable("no_text", "The page holds no article. It may need JavaScript or a subscription.")
    if not page.is_one_article() and len(plain.split_articles(body)) > 1:
        for item in plain.articles_in(body, file):
            yield dated(item, published) if isinstance(item, Document) and not item.published_at else item
        return
    published = published or printed_date(body)
    if not published and page.declares_date():
        file.report_unread("date", "The page's date could not be read. Set --date-format or --day-first.")
    document = article(
        id=file.basename,
        position="file",
        title=title,
        body=set_apart(body),
        url=url,
        publisher=publisher or file.options.publisher,
        published=published,
        updated=updated,
    )
    yield as_release(document)


def _listed(
    elements: list[HtmlElement], url: str | None, site: str | None, file: InputFile
) -> Iterator[Document | Rejected]:
    for number, element in enumerate(elements, start=1):
        published = PageMetadata(deepcopy(element), file.options).published()
        link = next(iter(element.xpath("(.//h1 | .//h2 | .//h3 | .//h4)[1]//a/@href")), "#")
        title = listings.headline_of(element)
        etree.strip_elements(element, "nav", "aside", "footer", "form", with_tail=False)
        body = text_of(etree.tostring(element, encoding="unicode", method="html", with_tail=False))
        try:
            yield article(
                id=number,
                position=f"article {number}",
                title=title,
                body="\n".join(line for line in body.split("\n") if not _ASIDE.match(line)),
                url=None if link.startswith("#") else urljoin(url or "", link),
                publisher=site or file.options.publisher or url,
                published=published or printed_date(body),
            )
        except Unreadable as error:
            yield error.at(f"article {number}", body)


def _drop_code(tree: HtmlElement) -> None:
    """It is most of a page, and the article finder copies the tree several times. Linked data may hold the text."""
    etree.strip_elements(tree, "style", "svg", with_tail=False)
    for script in tree.xpath("//script[not(@type='application/ld+json')]"):
        script.drop_tree()


def _article_text(tree: HtmlElement) -> str:
    etree.strip_elements(tree, "nav", "footer", with_tail=False)
    text = trafilatura.extract(tree, include_comments=False, include_tables=False, config=_SETTINGS) or ""
    return rejoined(line for line in map(one_line, text.split("\n")) if line and not _ASIDE.match(line))
