"""News pages: the article, without the site around it."""

import re
import warnings
from collections.abc import Iterator

from lxml import etree
from lxml.html import HtmlElement

from causal_etl.documents import Document
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.dates.datelines import printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.pages.metadata import PageMetadata
from causal_etl.readers.text import one_line
from causal_etl.readers.text.markup import text_of

with warnings.catch_warnings(action="ignore"):  # about SOCKS proxies for a downloader that is never used
    import trafilatura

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


def read(file: InputFile) -> Iterator[Document]:
    limits.check_size(file.size, limits.PAGE_BYTES, "a web page")
    with file.open() as stream:
        html = stream.read()
    tree = trafilatura.load_html(html if "<html" in html.lower() else f"<html><body>{html}</body></html>")
    if tree is None:
        raise Unreadable("no_text", "The page is empty.")
    page = PageMetadata(tree, file.options)
    title, url, publisher, published, updated = page.title(), page.url(), page.site(), page.published(), page.updated()
    body = _article_text(tree) if _SITE_FURNITURE.search(html) else text_of(html)
    if not body:
        raise Unreadable("no_text", "The page holds no article. It may need JavaScript or a subscription.")
    yield article(
        id=file.basename,
        position="file",
        title=title,
        body=body,
        url=url or file.url,
        publisher=publisher or file.options.publisher,
        published=published or printed_date(body),
        updated_at=updated.latest if updated else None,
    )


def _article_text(tree: HtmlElement) -> str:
    etree.strip_elements(tree, "nav", "footer", with_tail=False)
    for paragraph in tree.iter("p"):
        etree.strip_tags(paragraph, "b", "strong", "i", "em", "u", "font")
    text = trafilatura.extract(tree, include_comments=False, include_tables=False, config=_SETTINGS) or ""
    return "\n".join(line for line in map(one_line, text.split("\n")) if line and not _ASIDE.match(line))
