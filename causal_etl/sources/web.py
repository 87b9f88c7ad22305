"""Downloads over HTTP: whole or not at all, within limits of size and time, and with redirects checked."""

import gzip
import logging
import time
import zlib
from collections.abc import Callable, Iterable, Mapping
from contextlib import closing
from functools import partial
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryFile

import httpx

from causal_etl.errors import ItemError
from causal_etl.readers.limits import MB
from causal_etl.retrying import CONNECT_SECONDS, READ_SECONDS, Transient, with_retries
from causal_etl.sources.public_only import PrivateAddress, PublicOnly

USER_AGENT = f"causal-news-etl/{version('causal-news-etl')}"
MAX_REDIRECTS = 10
SLOWEST_BYTES_PER_SECOND = 10_000  # once the first READ_SECONDS are over
TRANSIENT_STATUSES = {408, 425, 429, *range(500, 600)}

logging.getLogger("httpx").setLevel(logging.WARNING)  # it logs each URL, API key and all


class Refused(ItemError):
    """An answer that asking again will not change."""

    def __init__(self, message: str, status: int | None = None) -> None:
        super().__init__(message)
        self.status = status


class Web:
    """Only the `trusted` site, which the sources file names, may be private or be sent `credentials`."""

    def __init__(
        self,
        *,
        trusted: str | None = None,
        credentials: Mapping[str, str] | None = None,
        user_agent: str = USER_AGENT,
        before_request: Callable[[], None] = lambda: None,
    ) -> None:
        client = partial(
            httpx.Client,
            headers={"User-Agent": user_agent, "Accept-Encoding": "gzip"},
            timeout=httpx.Timeout(READ_SECONDS, connect=CONNECT_SECONDS),
        )
        self._trusted = httpx.URL(trusted or "")
        self._trusted_client = client()
        self._trusted_client.headers.update(credentials or {})
        self._public_client = client(transport=PublicOnly())
        self._before_request = before_request

    def close(self) -> None:
        self._trusted_client.close()
        self._public_client.close()

    def download(
        self,
        url: str,
        target: Path,
        *,
        limit: int,
        headers: Mapping[str, str] | None = None,
        inspect: Callable[[httpx.Response, Path], None] = lambda response, body: None,
        shown_as: str | None = None,
    ) -> httpx.Response:
        """Save the body of a 200 or a 304. `inspect` sees every answer first, and may raise."""
        shown = shown_as or url

        def attempt() -> httpx.Response:
            try:
                with closing(self._follow(url, headers or {}, shown)) as response:
                    _save(response, target, limit, shown)
            except (PrivateAddress, httpx.InvalidURL, UnicodeError) as error:
                raise Refused(f"{shown} was not fetched: {error}.") from None
            except httpx.LocalProtocolError:  # its message quotes the header, which may be a secret
                raise Refused(f"{shown} was not fetched: a header holds characters that HTTP forbids.") from None
            except (httpx.TransportError, EOFError, gzip.BadGzipFile, zlib.error) as error:
                raise Transient(f"{shown} did not arrive: {str(error).rstrip('.')}.") from None
            inspect(response, target)
            answer = f"{shown} answered {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}."
            if response.status_code in TRANSIENT_STATUSES:
                raise Transient(answer, response.headers.get("Retry-After"))
            if response.status_code not in (200, 304):
                raise Refused(answer, response.status_code)
            return response

        try:
            return with_retries(attempt)
        except BaseException:
            target.unlink(missing_ok=True)
            raise

    def _follow(self, start: str, headers: Mapping[str, str], shown: str) -> httpx.Response:
        url = httpx.URL(start)
        for _ in range(MAX_REDIRECTS + 1):
            if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
                raise Refused(f"{shown} was not fetched: only http and https URLs are followed.")
            client = self._trusted_client if self._is_trusted(url) else self._public_client
            self._before_request()
            response = client.send(client.build_request("GET", url, headers=headers), stream=True)
            if response.next_request is None:
                return response
            response.close()
            url = response.next_request.url
        raise Refused(f"{shown} redirects more than {MAX_REDIRECTS} times.")

    def _is_trusted(self, url: httpx.URL) -> bool:
        site = self._trusted
        return url.netloc == site.netloc and url.scheme in (site.scheme, "https")


def _save(response: httpx.Response, target: Path, limit: int, shown: str) -> None:
    # Unpacked here because httpx takes a gzip stream that ends early for a whole one.
    started = time.monotonic()

    def copy(chunks: Iterable[bytes], write: Callable[[bytes], int]) -> None:
        size = 0
        for chunk in chunks:
            size += write(chunk)
            if size > limit:
                raise Refused(f"{shown} is larger than the limit of {limit // MB} MB.")
            if time.monotonic() - started > READ_SECONDS + size / SLOWEST_BYTES_PER_SECOND:
                raise Transient(f"{shown} is arriving too slowly.")

    with TemporaryFile() as received, target.open("wb") as saved:
        copy(response.iter_raw(), received.write)
        received.seek(0)
        packed = received.peek(2).startswith(b"\x1f\x8b")
        body = gzip.GzipFile(fileobj=received, mode="rb") if packed else received
        copy(iter(partial(body.read, MB), b""), saved.write)
