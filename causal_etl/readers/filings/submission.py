"""EDGAR's full submission: a header, then the form, its exhibits and their binary attachments."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime, time
from itertools import chain

from causal_etl.documents import Document, Filing, Rejected
from causal_etl.readers import limits
from causal_etl.readers.dates import Dates, Moment
from causal_etl.readers.dates.zones import NEW_YORK
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.parts import Header, part_document, read_part
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.text import one_line

_NOT_PROSE = re.compile(r"GRAPHIC|ZIP|EXCEL|PDF|XML|JSON|EX-(27|10[0-4])\b|EX-FILING FEES")
_ENCODED = re.compile(r"\s*(<PDF>|<XML>|begin \d{3} )")
_EDGAR_OPENS = time(6)
_DATES = Dates(ReadOptions(timezone="America/New_York"))


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.DOCUMENT_BYTES, "a filing")
    header = _header(file.head.partition("<DOCUMENT>")[0])
    any_prose = False
    with file.open() as stream:
        lines = iter(lambda: stream.readline(limits.MB), "")
        for sequence, kind in enumerate(_kinds(lines), start=1):
            chunks = _text(lines)
            opening = next(chunks, "")
            if not _NOT_PROSE.match(kind) and not _ENCODED.match(opening):
                paragraphs, facts = read_part(chain([opening], chunks))
                if paragraphs:
                    any_prose = True
                    try:
                        yield part_document(file, paragraphs, facts, header, kind=kind, sequence=sequence)
                    except Unreadable as error:
                        yield error.at(f"part {sequence}")
            for _ in chunks:
                pass
    if not any_prose:
        raise Unreadable("no_text", "The filing holds no prose, only tables, data or pictures.")


def _kinds(lines: Iterator[str]) -> Iterator[str]:
    """Each part's type, with `lines` left at the start of its text."""
    kind = ""
    for line in lines:
        if line.startswith("<TYPE>"):
            kind = one_line(line.removeprefix("<TYPE>")).upper()
        elif line.startswith("<TEXT>"):
            yield kind


def _text(lines: Iterator[str]) -> Iterator[str]:
    """The rest of a part, in chunks of about a megabyte."""
    chunk: list[str] = []
    size = 0
    for line in lines:
        if "</TEXT>" in line:
            yield "".join(chunk) + line.partition("</TEXT>")[0]
            return
        chunk.append(line)
        if (size := size + len(line)) >= limits.MB:
            yield "".join(chunk)
            chunk, size = [], 0
    raise Unreadable("damaged", "The filing ends in the middle of a part. Fetch it again.")


def _header(text: str) -> Header:
    """Archived submissions label each field, and the daily dissemination files tag it."""

    def field(label: str, tag: str, value: str = r"\S.*") -> str | None:
        match = re.search(rf"(?:{label}:|<{tag}>)[ \t]*(?:.*\[(?=\d+\]))?({value})", text)
        return one_line(match[1]) if match else None

    cik = field("CENTRAL INDEX KEY", "CIK", r"\d{1,10}")
    sic = field("STANDARD INDUSTRIAL CLASSIFICATION", "ASSIGNED-SIC", r"\d{3,4}")
    period = _DATES.read_or_none(field("CONFORMED PERIOD OF REPORT", "PERIOD"))
    accepted = _DATES.read_or_none(field("ACCEPTANCE-DATETIME", "ACCEPTANCE-DATETIME"))
    filed = _DATES.read_or_none(field("FILED AS OF DATE", "FILING-DATE"))
    return Header(
        filing=Filing(
            form=field("CONFORMED SUBMISSION TYPE", "TYPE"),
            company=field("COMPANY CONFORMED NAME", "CONFORMED-NAME"),
            cik=int(cik) if cik else None,
            sic=int(sic or 0) or None,
            period=period.at.date().isoformat() if period else None,
        ),
        accession=field("ACCESSION NUMBER", "ACCESSION-NUMBER", r"\d{10}-\d\d-\d{6}"),
        accepted=_public_from(accepted, filed),
        reports_earnings="Results of Operations and Financial Condition" in text or "<ITEMS>2.02" in text,
    )


def _public_from(accepted: Moment | None, filed: Moment | None) -> Moment | None:
    """What EDGAR accepts after 17:30 counts as filed on the next business day, and is posted when that opens."""
    if not accepted or not filed:
        return accepted or filed
    day = accepted.at.astimezone(NEW_YORK) if accepted.precision == "time" else accepted.at
    if filed.at.date() <= day.date():
        return accepted
    return Moment(datetime.combine(filed.at.date(), _EDGAR_OPENS, NEW_YORK).astimezone(UTC), "time")
