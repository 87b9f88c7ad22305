"""What a purge names, and how a record is known to belong to it."""

import re
from typing import Literal, NamedTuple, Self

from causal_etl.errors import UserError
from causal_etl.readers.articles import url_identity, web_address
from causal_etl.readers.publishers import publisher_of

Kind = Literal["publisher", "source", "url"]


class Rule(NamedTuple):
    kind: Kind
    value: str

    @classmethod
    def of(cls, kind: Kind, typed: str) -> Self:
        """The rule for a value as a person types it: "reuters.com" and "REUTERS" are both Reuters."""
        value = " ".join(typed.split())
        if not value:
            raise UserError(f"The {kind} is empty.")
        if kind == "publisher":
            value = (publisher_of("", value, None) or value).casefold()
        elif kind == "url":
            if not (url := web_address(value)):
                raise UserError(f"{value} is not an http or https URL.")
            value = _page(url)
        return cls(kind, value)

    def matches(self, source: str, publisher: str | None, url: str | None, excerpt: str = "") -> bool:
        """A record too broken to state its publisher or URL goes by what its `excerpt` mentions."""
        if self.kind == "source":
            return source == self.value
        if self.kind == "publisher" and publisher:
            return publisher.casefold() == self.value
        if self.kind == "url" and url:
            return self.value in (page := _page(url), page.partition("#")[0])
        return bool(excerpt and re.search(rf"(?<!\w){re.escape(self.value)}(?![\w-])", excerpt, re.IGNORECASE))

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"


def _page(url: str) -> str:
    """The URL without the parts that vary between links to one page."""
    host, rest = re.findall(r"^(?:\w+://)?([^/?#]*)(.*)", url_identity(url), re.DOTALL)[0]
    return host.lower().removeprefix("www.") + re.sub(r"/+(?=[?#]|$)", "", rest)
