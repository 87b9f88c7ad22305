"""One part of a filing, the main form or an exhibit, as a document."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import chain, islice

from causal_etl.documents import Document, Filing
from causal_etl.readers import limits
from causal_etl.readers.articles import tickers_in, url_identity, web_address
from causal_etl.readers.dates import Moment
from causal_etl.readers.dates.datelines import printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings import releases
from causal_etl.readers.filings.cover import read_cover, signed_on
from causal_etl.readers.filings.sections import EARNINGS, sections_of
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.text.language import require_english
from causal_etl.readers.text.markup import paragraphs_of
from causal_etl.readers.text.paragraphs import Paragraph, continuous
from causal_etl.readers.text.typewritten import paragraphs_in

_HTML = re.compile(r"<(html|body|p|div|font|span|pre|tr|h\d)[\s>]", re.I)
_EXHIBIT = re.compile(r"^exhibit (\d\d?(\.\d+)?)$", re.I | re.M)
_RESULTS = re.compile(r"\b(reports?|announces?)\b.{0,80}\b(results|earnings|net (income|loss)|quarter)\b", re.I)
_CIK_IN_URL = re.compile(r"/Archives/edgar/data/(\d{1,10})/")


@dataclass(frozen=True, kw_only=True)
class Header:
    """What a submission says about its parts. A part that comes alone has none."""

    filing: Filing = field(default_factory=Filing)
    accession: str | None = None
    accepted: Moment | None = None
    reports_earnings: bool = False


def read_part(chunks: Iterable[str]) -> tuple[list[Paragraph], dict[str, str]]:
    """The paragraphs of an HTML or plain-text part, and its inline XBRL facts."""
    chunks = iter(chunks)
    opening = list(islice(chunks, 1))
    facts: dict[str, str] = {}
    if _HTML.search("".join(opening)):
        return continuous(paragraphs_of(chain(opening, chunks), facts)), facts
    return continuous(paragraphs_in("".join(_limited(chain(opening, chunks))))), facts


def part_document(
    file: InputFile,
    paragraphs: Sequence[Paragraph],
    facts: Mapping[str, str],
    header: Header,
    *,
    kind: str | None = None,
    sequence: int = 1,
) -> Document:
    """`kind` is the part's type in its submission, such as "10-K" or "EX-99.1"."""
    text = "\n".join(paragraph.text for paragraph in paragraphs)
    if not text:
        raise Unreadable("no_text", "The filing holds no prose, only tables, data or pictures.")
    require_english(text)
    if not kind and (numbered := _EXHIBIT.search(text[:200])):
        kind = f"EX-{numbered[1]}"
    exhibit = kind if kind and kind.startswith("EX-") else None
    filing = _merged(header.filing, read_cover(text, facts), None if exhibit else kind, file.name)
    is_earnings = (exhibit or "").startswith("EX-99") and (header.reports_earnings or _RESULTS.search(text[:1500]))
    tickers = tickers_in([facts.get("TradingSymbol", "")])
    if is_earnings and (company := releases.company_of(text[:1500], text)):
        filing = replace(filing, company=header.filing.company or company)
        tickers = tickers or releases.ticker_of(company, text)
    published = header.accepted
    if not published and exhibit:
        published = printed_date(text) or (releases.day_of_call(text) if is_earnings else None)
    elif not published and (filing.form or "").startswith(("8-K", "6-K")):
        published = signed_on(text)  # its date of report is the event's, up to four business days earlier
    url = web_address(file.url)
    accession = header.accession and (header.accession if sequence == 1 else f"{header.accession}/{sequence}")
    place = file.basename if sequence == 1 else f"{file.basename}/{sequence}"
    label = f"earnings release ({exhibit})" if is_earnings else exhibit
    return Document(
        id=accession or place,
        global_id=accession or (url_identity(url) if url and sequence == 1 else None),
        position=f"part {sequence}" if header.accession else "file",
        text=text,
        title=" ".join(filter(None, (filing.company, filing.form, label))) or None,
        url=url or (_index_page(filing.cik, header.accession) if filing.cik and header.accession else None),
        publisher="SEC EDGAR",
        published_at=published.at if published else None,
        published_precision=published.precision if published else None,
        tickers=tickers,
        filing=filing,
        sections=sections_of(paragraphs, filing.form, EARNINGS if is_earnings else exhibit and "Exhibit"),
    )


def _merged(stated: Filing, cover: Filing, form: str | None, name: str) -> Filing:
    """The header's word on each field, else the cover's."""
    known = {each.name: value for each in fields(Filing) if (value := getattr(stated, each.name))}
    in_url = _CIK_IN_URL.search(name)
    return replace(
        replace(cover, form=form or cover.form, cik=cover.cik or (int(in_url[1]) if in_url else None)), **known
    )


def _index_page(cik: int, accession: str) -> str:
    return f"https://www.sec.gov/Archives/edgar/data/{cik}/{accession.replace('-', '')}/{accession}-index.htm"


def _limited(chunks: Iterable[str]) -> Iterator[str]:
    size = 0
    for chunk in chunks:
        size += len(chunk)
        limits.check_size(size, limits.PROSE_BYTES, "a plain-text filing")
        yield chunk
