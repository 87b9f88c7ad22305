import json
import logging
from datetime import date

import pytest

from causal_etl.errors import SourceError
from causal_etl.readers import read
from causal_etl.sources import Context
from causal_etl.sources.feed import FeedSource

STEEL = ("steel-1", "Acme profit falls on steel costs", "https://news.example/steel", "Acme said that profit fell.")
MILK = ("milk-1", "Dairy margins narrow", "https://news.example/milk", "Dairy margins narrowed.")
DETAIL = "Acme said that profit fell because steel costs rose for the third quarter in a row, and it cut its outlook."
MODIFIED = "Tue, 02 Jan 2024 12:00:00 GMT"


def page(text):
    return f"<html><title>News</title><article><p>{text}</p><p>{text[:-1]} again.</p></article></html>"


def conditional(body, etag):
    headers = {"ETag": etag, "Last-Modified": MODIFIED}
    return lambda request: 304 if request.headers["If-None-Match"] == etag else (200, headers, body)


def documents(saved):
    return [record for path in saved.values() for record in read(path, name="http://127.0.0.1/feed")]


def test_asks_only_for_what_has_changed_since_the_last_commit(site, take, rss):
    source = FeedSource(name="wire", url=site.serve("/feed", conditional(rss(STEEL), '"1"')))
    assert len(list(source.items(None, Context()))) == 1  # listed, but never committed
    assert len(documents(take(source))) == 1
    assert take(source) == {}
    assert [request.headers["If-None-Match"] for request in site.requests] == [None, None, '"1"']
    assert site.requests[-1].headers["If-Modified-Since"] == MODIFIED

    site.serve("/feed", conditional(rss(MILK, STEEL), '"2"'))
    assert len(documents(take(source))) == 2


def test_without_validators_the_bytes_decide(site, take, rss):
    source = FeedSource(name="wire", url=site.serve("/feed", rss(STEEL), rss(STEEL), rss(MILK)))
    assert [len(take(source)) for _ in range(3)] == [1, 0, 1]


def test_has_nothing_for_a_past_day(site, take, rss):
    assert take(FeedSource(name="wire", url=site.serve("/feed", rss(STEEL))), date(2024, 1, 2)) == {}
    assert site.requests == []


@pytest.mark.parametrize("body", [page("Please sign in to read the news."), "<urlset><url/></urlset>", ""])
def test_what_is_not_a_feed_fails_the_source(site, take, body):
    with pytest.raises(SourceError, match="not an RSS, Atom or RDF feed"):
        take(FeedSource(name="wire", url=site.serve("/feed", body)))


@pytest.mark.parametrize(
    ("name", "entries"), [("fed.xml", 15), ("cnbc.xml", 30), ("sec-edgar-latest-filings.atom", 100)]
)
def test_replays_real_feeds(site, take, shared, name, entries):
    url = site.serve("/feed", (shared / "inputs/feeds" / name).read_bytes())
    assert len(documents(take(FeedSource(name="wire", url=url)))) == entries


@pytest.mark.parametrize(
    ("connection", "header", "value"),
    [
        ({"login": "desk", "password": "s3cret"}, "Authorization", "Basic ZGVzazpzM2NyZXQ="),
        ({"password": "s3cret"}, "Authorization", "Bearer s3cret"),
        ({"extra": {"headers": {"X-Api-Key": "s3cret"}}}, "X-Api-Key", "s3cret"),
    ],
)
def test_signs_in_with_the_connection(site, take, rss, monkeypatch, connection, header, value):
    monkeypatch.setenv("AIRFLOW_CONN_WIRE", json.dumps({"conn_type": "http", **connection}))
    take(FeedSource(name="wire", url=site.serve("/feed", rss(STEEL)), connection="wire"))
    assert site.requests[0].headers[header] == value


def test_a_key_in_the_url_reaches_the_server_and_nothing_else(site, take, rss, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    monkeypatch.setenv("AIRFLOW_CONN_WIRE", json.dumps({"conn_type": "http", "password": "s3cret&"}))
    site.serve("/feed?key=s3cret%26", 500, rss(STEEL), 401)
    source = FeedSource(name="wire", url=site.url + "/feed?key={password}", connection="wire")
    (item,) = source.items(None, Context())
    with pytest.raises(SourceError, match="401") as raised:
        take(source)
    assert "s3cret" not in f"{item} {raised.value} {caplog.text}"


@pytest.fixture
def with_articles(site, internet, rss):
    def source(*entries):
        body = rss(*entries)
        return FeedSource(name="wire", url=site.serve("/feed", conditional(body, f'"{hash(body)}"')), articles=True)

    return source


def test_an_entry_gets_its_pages_text_and_keeps_its_own_identity_and_date(site, internet, take, with_articles):
    internet.serve("/steel", page(DETAIL))
    source = with_articles(STEEL)
    (article,) = documents(take(source))
    (entry,) = documents(take(FeedSource(name="plain", url=site.serve("/plain", *site.answers["/feed"]))))
    assert article.text.startswith(f"{STEEL[1]}\n{DETAIL}")
    assert (article.global_id, article.published_at, article.url) == (entry.global_id, entry.published_at, entry.url)

    assert take(source) == {}
    assert site.requests[-1].headers["If-None-Match"]


def test_each_page_is_fetched_once_as_the_feed_rolls(internet, take, with_articles):
    take(with_articles(STEEL))
    assert [document.title for document in documents(take(with_articles(MILK, STEEL)))] == [MILK[1]]
    assert internet.paths == ["/steel", "/milk"]


def test_two_entries_with_one_guid_give_one_document_and_a_rerun_nothing(take, with_articles):
    source = with_articles(STEEL, (STEEL[0], "Acme profit fell", *STEEL[2:]))
    kept, displaced = documents(take(source))
    assert (kept.title, displaced.reason) == (STEEL[1], "duplicate_id")
    assert take(source) == {}


@pytest.mark.parametrize(
    "answer", [403, page("We and our partners use cookies to store and read information on your device."), b"\0" * 99]
)
def test_the_summary_stands_when_the_page_is_not_the_article(internet, take, with_articles, answer):
    internet.serve("/steel", answer)
    (document,) = documents(take(with_articles(STEEL)))
    assert document.text == f"{STEEL[1]}\n{STEEL[3]}"


def test_a_page_that_is_down_is_fetched_later_though_the_feed_is_unchanged(internet, take, with_articles):
    source = with_articles(STEEL)
    internet.serve("/steel", 503)
    assert [DETAIL in document.text for document in documents(take(source))] == [False]
    assert take(source) == {}
    internet.serve("/steel", page(DETAIL))
    assert [DETAIL in document.text for document in documents(take(source))] == [True]


def test_links_are_never_fetched_from_private_addresses_even_the_feeds_own(site, internet, take, with_articles):
    links = ["http://intranet.example/steel", site.serve("/steel", page(DETAIL))]
    source = with_articles(*((f"guid-{number}", STEEL[1], link, STEEL[3]) for number, link in enumerate(links)))
    assert [DETAIL in document.text for document in documents(take(source))] == [False, False]
    assert (site.paths, internet.paths) == (["/feed"], [])


def test_the_charset_of_the_reply_is_kept_with_its_bytes(site, take, rss):
    body = rss((*STEEL[:3], "Profit fell by €5 million.")).encode("iso-8859-15")
    url = site.serve("/feed", (200, {"Content-Type": "application/rss+xml; charset=ISO-8859-15"}, body))
    saved = take(FeedSource(name="wire", url=url))
    assert documents(saved)[0].text.endswith("Profit fell by €5 million.")
    assert all(path.read_bytes().endswith(body) for path in saved.values())
