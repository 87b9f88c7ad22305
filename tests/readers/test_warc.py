import gzip
from datetime import UTC, datetime

import pytest

from causal_etl.readers import limits

STORY = "Norvale said that its sales fell €5 million because orders slowed."


def page(head=""):
    return f"<html><head><title>Norvale slides</title>{head}</head><body><p>{STORY}</p></body></html>"


def record(payload, url="https://a.example/1", *, status=200, http="Content-Type: text/html", kind="response", warc=""):
    block = payload if kind == "conversion" else f"HTTP/1.1 {status} X\r\n{http}\r\n\r\n".encode() + payload
    content_type = "text/plain" if kind == "conversion" else "application/http"
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Date: 2024-01-15T10:00:00Z\r\nWARC-Target-URI: {url}\r\n{warc}"
    return f"{head}Content-Type: {content_type}\r\nContent-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def test_each_page_has_its_address_and_its_own_date_or_else_the_crawls(items):
    dated = page('<meta property="article:published_time" content="2024-01-14T08:00:00Z">')
    records = [record(page().encode()), record(dated.encode(), "https://b.example/2")]
    found = items("news.warc.gz", b"".join(map(gzip.compress, records)), timezone="Asia/Tokyo")
    assert [(each.url, each.published_at, each.text) for each in found] == [
        ("https://a.example/1", datetime(2024, 1, 15, 10, tzinfo=UTC), f"Norvale slides\n{STORY}"),
        ("https://b.example/2", datetime(2024, 1, 14, 8, tzinfo=UTC), f"Norvale slides\n{STORY}"),
    ]


def test_the_replys_encodings_are_undone(outcomes):
    packed = gzip.compress(page().encode("iso-8859-15"))
    chunked = b"%x\r\n%s\r\n0\r\n\r\n" % (len(packed), packed)
    http = "content-type: text/html; charset=ISO-8859-15\r\nContent-Encoding: gzip\r\nTransfer-Encoding: chunked"
    assert outcomes("a.warc", record(chunked, http=http)) == [f"Norvale slides\n{STORY}"]


def test_what_is_no_article_is_passed_over_and_errors_are_named(outcomes, unread):
    content = b"".join(
        [
            record(b"", kind="request"),
            record(b"<p>Moved to another place.</p>", status=301),
            record(page().encode(), status=404),
            record(b"\x89PNG", http="Content-Type: image/png"),
            record(b"User-agent: *", "https://a.example/robots.txt", http="Content-Type: text/plain"),
            record(b"{}", http="Content-Type: application/json"),
            record(STORY.encode(), kind="conversion"),
        ]
    )
    assert outcomes("a.warc", content) == [STORY]
    assert unread("a.warc", content) == ["HTTP 404", "application/json"]


@pytest.mark.parametrize("cut", [20, 250, 340])
def test_a_crawl_that_ends_early_gives_no_part_of_a_page(outcomes, cut):
    whole = record(page().encode())
    assert outcomes("a.warc", whole + whole[:-cut]) == [f"Norvale slides\n{STORY}", "damaged"]


def test_a_record_with_a_wrong_length_is_not_cut_to_fit(outcomes):
    whole = record(page().encode())
    edited = whole.replace(b"Norvale said", b"Norvale, which makes pumps and valves, said")
    assert outcomes("a.warc", edited + whole) == ["damaged", f"Norvale slides\n{STORY}"]


def test_a_cut_or_swollen_page_is_refused_under_its_address(items, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 10_000)
    bomb = record(gzip.compress(b"a" * 100_000), http="Content-Encoding: gzip")
    found = items("a.warc", record(page().encode(), warc="WARC-Truncated: length\r\n") + bomb)
    assert [(each.reason, each.url) for each in found] == [
        ("damaged", "https://a.example/1"),
        ("too_large", "https://a.example/1"),
    ]
