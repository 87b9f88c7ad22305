"""What a purge names, and how a record is known to belong to it."""

import re
from difflib import SequenceMatcher
from typing import Literal, NamedTuple, Self

from causal_etl.errors import UserError
from causal_etl.readers.articles import page_of, web_address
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
            value = page_of(url)
        return cls(kind, value)

    def matches(self, source: str, publisher: str | None, url: str | None, content: str = "") -> bool:
        """A record too broken to state its publisher or URL goes by what its `content` mentions."""
        if self.kind == "source":
            return source == self.value
        if self.kind == "publisher" and publisher:
            return publisher.casefold() == self.value
        if self.kind == "url" and url:
            return self.value in (page := page_of(url), page.partition("#")[0])
        return bool(
            content
            and re.search(rf"(?<!\w){re.escape(self.value)}(?![\w-])", content.replace("\\/", "/"), re.IGNORECASE)
        )

    def resembles(self, publisher: str | None) -> bool:
        """Whether another publisher's name may be this one's, as "Thomson Reuters" is "Reuters"."""
        if self.kind != "publisher" or not publisher or publisher.casefold() == self.value:
            return False
        ours, theirs = (set(re.findall(r"\w+", name)) for name in (self.value, publisher.casefold()))
        return ours <= theirs or theirs <= ours or SequenceMatcher(None, self.value, publisher.casefold()).ratio() > 0.8

    def __str__(self) -> str:
        return f"{self.kind} {self.value}"
