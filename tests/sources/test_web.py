import gzip
import os
import threading
from contextlib import closing
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from causal_etl.errors import ItemError, SourceError
from causal_etl.readers.limits import MB
from causal_etl.retrying import ATTEMPTS
from causal_etl.sources import web
from causal_etl.sources.web import Refused, Web

GZIP = {"Content-Encoding": "gzip"}


@pytest.fixture
def target(tmp_path):
    return tmp_path / "download"


@pytest.fixture
def get(site, target):
    def download(url):
        with closing(Web(trusted=site.url, credentials={"X-Key": "s3cret"})) as client:
            client.download(url, target, limit=MB)
        return target.read_bytes()

    return download


def test_backs_off_further_each_time_and_then_gives_up(site, get, waits):
    with pytest.raises(ItemError, match="answered 503"):
        get(site.serve("/a", 503))
    assert len(site.requests) == ATTEMPTS
    assert 1 <= waits[0] < waits[1] < waits[2]


def test_honours_retry_after_in_seconds_and_as_a_date(site, get, waits):
    soon = format_datetime(datetime.now(UTC) + timedelta(seconds=110), usegmt=True)
    answers = [(429, {"Retry-After": wait}, "") for wait in ("30", soon, "presently")]
    assert get(site.serve("/a", *answers, "done")) == b"done"
    assert waits[0] == 30
    assert 30 < waits[1] <= 110
    assert waits[2] < 30


def test_a_long_retry_after_stops_the_source_instead_of_holding_a_worker(site, get, waits):
    with pytest.raises(SourceError, match="3600 seconds") as raised:
        get(site.serve("/a", (503, {"Retry-After": "3600"}, "")))
    assert not isinstance(raised.value, ItemError)
    assert (len(site.requests), waits) == (1, [])


def test_a_404_is_not_retried(site, get):
    with pytest.raises(Refused, match="404 Not Found"):
        get(site.url + "/nothing")
    assert len(site.requests) == 1


def test_a_silent_server_times_out(site, get, monkeypatch):
    monkeypatch.setattr(web, "READ_SECONDS", 0.05)
    over = threading.Event()
    with pytest.raises(ItemError, match="timed out"):
        get(site.serve("/a", lambda request: over.wait() and "late"))
    over.set()


def test_a_trickle_times_out(site, get, monkeypatch):
    clock = iter(range(0, 10**6, 100))
    monkeypatch.setattr(web, "time", type("Clock", (), {"monotonic": lambda: next(clock)}))
    with pytest.raises(ItemError, match="too slowly"):
        get(site.serve("/a", "drip"))


@pytest.mark.parametrize("headers", [GZIP, {}, GZIP | {"Content-Length": "5023"}], ids=["encoded", "file", "counted"])
def test_a_gzip_download_that_ends_early_is_retried_and_the_part_never_kept(site, get, target, headers):
    body = os.urandom(5000)
    whole = gzip.compress(body)
    with pytest.raises(ItemError, match="did not arrive"):
        get(site.serve("/a", (200, headers, whole[:2000])))
    assert not target.exists()
    assert get(site.serve("/a", (200, headers, whole[:2000]), (200, headers, whole))) == body


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_refuses_what_is_or_unpacks_past_the_limit(site, get, target, pack):
    with pytest.raises(Refused, match="limit of 1 MB"):
        get(site.serve("/a", pack(b" " * 3 * MB)))
    assert not target.exists()


def test_credentials_follow_a_redirect_only_within_the_site(site, internet, get):
    site.serve("/a", (301, {"Location": "/b"}, ""))
    site.serve("/b", (302, {"Location": "https://news.example/c"}, ""))
    internet.serve("/c", "moved")
    assert get(site.url + "/a") == b"moved"
    assert [request.headers["X-Key"] for request in site.requests + internet.requests] == ["s3cret", "s3cret", None]


def test_a_redirect_loop_ends(site, get):
    with pytest.raises(Refused, match="redirects more than"):
        get(site.serve("/a", (302, {"Location": "/a"}, "")))


def test_the_real_guard_keeps_links_and_redirects_from_a_private_server(site, other_site, get):
    private = other_site.serve("/private", "private")
    for url in (private, site.serve("/a", (302, {"Location": private}, ""))):
        with pytest.raises(Refused, match="not a public address"):
            get(url)
    assert other_site.requests == []


def test_a_public_page_cannot_redirect_to_a_private_one(internet, get):
    internet.serve("/a", (302, {"Location": "http://intranet.example/private"}, ""))
    with pytest.raises(Refused, match=r"intranet\.example is not a public address"):
        get("http://news.example/a")
    assert internet.paths == ["/a"]


@pytest.mark.parametrize("location", ["file:///no/such/file", "ftp://news.example/a", "http://news.example:99999/"])
def test_only_web_addresses_are_followed(site, internet, get, location):
    with pytest.raises(Refused, match="only http and https"):
        get(site.serve("/a", (302, {"Location": location}, "")))


@pytest.mark.parametrize("location", ["http://[broken/", "http://news.example:port/", "http://xn--/", "mailto:desk"])
def test_a_malformed_redirect_fails_that_item_only(site, internet, get, location):
    with pytest.raises(ItemError):
        get(site.serve("/a", (302, {"Location": location}, "")))
