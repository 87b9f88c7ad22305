"""An RSS, Atom or RDF feed, fetched only when it has changed."""

import json
import shutil
from base64 import b64encode
from collections.abc import Iterator
from contextlib import closing
from datetime import date
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal, Self
from urllib.parse import quote

import httpx
from pydantic import model_validator

from causal_etl.connections import find_connection
from causal_etl.errors import SourceError
from causal_etl.readers.formats import is_feed, read
from causal_etl.readers.limits import MB
from causal_etl.readers.replies import note_charset
from causal_etl.sources.articles import article_items
from causal_etl.sources.base import Context, Item, Source
from causal_etl.sources.web import USER_AGENT, Web
from causal_etl.sources.web_settings import HeaderText, SiteUrl
from causal_models.checksums import sha256

FEED_LIMIT = 50 * MB
PASSWORD = "{password}"
VALIDATORS = {"ETag": "If-None-Match", "Last-Modified": "If-Modified-Since"}


class FeedSource(Source):
    has_history = False

    type: Literal["feed"] = "feed"
    url: SiteUrl
    articles: bool = False
    connection: str | None = None
    user_agent: HeaderText = USER_AGENT

    @model_validator(mode="after")
    def _has_its_password(self) -> Self:
        if PASSWORD in self.url and not self.connection:
            raise ValueError(f"a url with {PASSWORD} needs a connection")
        return self

    def items(self, day: date | None, context: Context) -> Iterator[Item]:
        if day:
            return
        with TemporaryDirectory() as folder:
            body = Path(folder, "feed")
            # The validators travel in the fingerprint, so they are only ever sent for bytes that were committed.
            conditions = json.loads(context.last_taken(self.url) or "[{}]")[0]
            response = self._download(body, conditions)
            if response.status_code == httpx.codes.NOT_MODIFIED:
                return
            fingerprint = json.dumps([_conditions(response), sha256(body)])
            note_charset(body, response.charset_encoding)
            feed = Item(key=self.url, fingerprint=fingerprint, name=self.url, fetch=partial(_copy, body))
            if self.articles:
                entries = list(read(body, name=self.url, options=self.read))
                yield from article_items(feed, entries, context, self.user_agent)
            else:
                yield feed

    def _download(self, body: Path, conditions: dict[str, str]) -> httpx.Response:
        url, credentials = self._with_secrets()
        with closing(Web(trusted=url, credentials=credentials, user_agent=self.user_agent)) as web:
            return web.download(
                url, body, limit=FEED_LIMIT, headers=conditions, inspect=self._require_a_feed, shown_as=self.url
            )

    def _require_a_feed(self, response: httpx.Response, body: Path) -> None:
        """A login or error page sent with a 200 would otherwise be read as a news article."""
        if response.status_code == httpx.codes.OK and not is_feed(body):
            raise SourceError(f"{self.url} is not an RSS, Atom or RDF feed. A page or a sitemap will not do.")

    def _with_secrets(self) -> tuple[str, dict[str, str]]:
        """The URL to ask for, and the headers that only its own site may see."""
        if not self.connection:
            return self.url, {}
        found = find_connection(self.connection)
        password = found.password or ""
        headers = dict(found.extra_dejson.get("headers", {}))
        if PASSWORD in self.url:
            return self.url.replace(PASSWORD, quote(password, safe="")), headers
        if found.login:
            headers["Authorization"] = "Basic " + b64encode(f"{found.login}:{password}".encode()).decode()
        elif password:
            headers["Authorization"] = f"Bearer {password}"
        return self.url, headers


def _conditions(response: httpx.Response) -> dict[str, str]:
    """The headers that ask for the feed only if it differs from this answer."""
    given = {condition: response.headers.get(validator) for validator, condition in VALIDATORS.items()}
    return {condition: value for condition, value in given.items() if value and value.isascii()}


def _copy(body: Path, target: Path) -> None:
    shutil.copyfile(body, target)
