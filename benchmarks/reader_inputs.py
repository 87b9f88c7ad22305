"""Real articles, written out in the formats of which there are no public files."""

import gzip
import json
import textwrap
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from html import escape
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import docx
import xlwt

from benchmarks.commands import INPUTS
from causal_etl.readers.archives import zstd

_ARTICLES = 500
_LONGEST_CELL = 32_767


class Article(NamedTuple):
    title: str
    paragraphs: list[str]

    @property
    def text(self) -> str:
        return "\n\n".join(self.paragraphs)

    @property
    def html(self) -> str:
        return "".join(f"<p>{escape(paragraph)}</p>" for paragraph in self.paragraphs)


def written(folder: Path, corpus: list[dict[str, str]]) -> Iterator[tuple[str, Path]]:
    records = corpus[:: len(corpus) // _ARTICLES][:_ARTICLES]
    articles = [Article(each["title"], each["body"].split("\n")) for each in records]
    for kind, (name, write) in _WRITERS.items():
        content = write(articles)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        yield kind, folder / name


def _each(template: Callable[[Article], str], around: str = "{}") -> Callable[[list[Article]], str]:
    return lambda articles: around.replace("{}", "\n".join(map(template, articles)))


def _mail(article: Article) -> str:
    message = EmailMessage()
    message["From"], message["Date"] = "news@example.com", "Tue, 02 Jan 2024 10:00:00 -0500"
    message["Subject"] = " ".join(article.title.split())
    message.set_content(article.text, cte="quoted-printable")
    message.add_alternative(article.html, subtype="html", cte="quoted-printable")
    return f"From news@example.com Tue Jan  2 15:00:00 2024\n{message.as_string()}"


def _warc(_: list[Article]) -> bytes:
    """Of real pages, since finding the article is nearly all the work."""
    records = []
    for path in sorted(INPUTS.glob("html-news/*.html")):
        reply = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + path.read_bytes()
        head = f"WARC/1.0\r\nWARC-Type: response\r\nWARC-Target-URI: https://example.com/{path.name}\r\n"
        records.append(gzip.compress(f"{head}Content-Length: {len(reply)}\r\n\r\n".encode() + reply + b"\r\n\r\n"))
    return b"".join(records)


def _factiva(article: Article) -> str:
    fields = {"HD": escape(article.title), "PD": "2 January 2024", "SN": "Wire", "TD": article.html}
    return f"<table>{''.join(f'<tr><td>{code}</td><td>{value}</td></tr>' for code, value in fields.items())}</table>"


def _nexis(article: Article) -> list[str]:
    head = [article.title, "Wire", "January 2, 2024", "Length: 500 words", "Body"]
    return [*head, *article.paragraphs, "Load-Date: January 2, 2024", "End of Document"]


def _nexis_text(article: Article) -> str:
    return "\n\n".join(textwrap.fill(paragraph, 80) for paragraph in _nexis(article)) + "\n"


def _nexis_rtf(article: Article) -> str:
    def escaped(text: str) -> str:
        return "".join(each if each.isascii() and each not in "\\{}" else rf"\u{ord(each)}?" for each in text)

    return "".join(rf"\pard{{\f0 {escaped(paragraph)}}}\par" for paragraph in _nexis(article))


def _nexis_word(articles: list[Article]) -> bytes:
    document, saved = docx.Document(), BytesIO()
    end = document.add_paragraph()
    for article in articles:
        for paragraph in _nexis(article):
            end.insert_paragraph_before("".join(filter(str.isprintable, paragraph)))
    document.save(saved)
    return saved.getvalue()


def _nitf(article: Article) -> str:
    return (
        f"<nitf><hedline><hl1>{escape(article.title)}</hl1></hedline><body.content>{article.html}</body.content></nitf>"
    )


def _newsml_g2(article: Article) -> str:
    return f"<newsItem><contentSet><inlineXML>{_nitf(article)}</inlineXML></contentSet></newsItem>"


def _newsml_1(article: Article) -> str:
    return f"<NewsItem><ContentItem><DataContent>{_nitf(article)}</DataContent></ContentItem></NewsItem>"


def _call_text(article: Article) -> str:
    return f"Operator\nThe next question, please.\n\nSpeaker One -- Analyst\n{article.text}\n"


def _call_json(article: Article) -> str:
    return json.dumps({"symbol": "A", "transcript": [{"speaker": "One", "text": text} for text in article.paragraphs]})


def _row(article: Article) -> str:
    return f"<tr><td>{escape(article.title)}</td><td>{article.html}</td></tr>"


def _xls(articles: list[Article]) -> bytes:
    book, saved = xlwt.Workbook(), BytesIO()
    sheet = book.add_sheet("News")
    for row, cells in enumerate([("title", "body"), *((each.title, each.text[:_LONGEST_CELL]) for each in articles)]):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    book.save(saved)
    return saved.getvalue()


def _zstandard(articles: list[Article]) -> bytes:
    return zstd.compress(_each(lambda each: json.dumps({"title": each.title, "body": each.text}))(articles).encode())


_WRITERS: dict[str, tuple[str, Callable[[list[Article]], str | bytes]]] = {
    "mbox": ("mail.mbox", _each(_mail)),
    "WARC": ("crawl.warc.gz", _warc),
    "a Factiva export in HTML": ("factiva.html", _each(_factiva, "<html>{}</html>")),
    "a Nexis export in text": ("nexis.txt", _each(_nexis_text)),
    "a Nexis export in RTF": ("nexis.rtf", _each(_nexis_rtf, r"{\rtf1 {}}")),
    "a Nexis export in docx": ("nexis.docx", _nexis_word),
    "NewsML-G2": ("g2.xml", _each(_newsml_g2, "<newsMessage>{}</newsMessage>")),
    "NewsML 1": ("newsml.xml", _each(_newsml_1, "<NewsML>{}</NewsML>")),
    "NITF": ("nitf.xml", _each(_nitf)),
    "a transcript in text": ("call.txt", _each(_call_text)),
    "transcripts in JSON": ("calls.jsonl", _each(_call_json)),
    "Markdown": ("notes.md", _each(lambda each: f"## {each.title}\n\n{each.text}\n")),
    "an HTML table": ("table.xls", _each(_row, "<table><tr><th>title</th><th>body</th></tr>{}</table>")),
    "xls": ("book.xls", _xls),
    "JSON Lines in Zstandard": ("dump.jsonl.zst", _zstandard),
}
