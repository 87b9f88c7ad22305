"""The curated topics: the list that ships, and the user's own file on top of it."""

import hashlib
import json
import tomllib
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path

from causal_etl import settings
from causal_etl.enrich.wording.lists import word_lists
from causal_etl.enrich.wording.phrases import Found, Phrases, plain_words
from causal_etl.errors import UserError
from causal_models.relations import DRIVERS

Table = dict[str, dict[str, list[str]]]  # driver, topic, spellings

_SHORT = "?"
_EXAMPLE = 'Write a driver in brackets, and under it lines such as: "port strike" = ["dockers strike"]'


class TopicList:
    """A topic's name is one of its spellings. Earlier tables win."""

    def __init__(self, *tables: Table) -> None:
        topics = [
            (" ".join(topic.lower().split()), driver, spellings)
            for table in tables
            for driver, entries in table.items()
            for topic, spellings in entries.items()
        ]
        self.drivers = {topic: driver for topic, driver, _ in reversed(topics)}
        written = (" ".join(topic.split()) for table in tables for entries in table.values() for topic in entries)
        self._capitalised = {topic.lower(): topic for topic in written if not topic.islower()}
        self.checksum = hashlib.sha256(json.dumps(topics).encode()).hexdigest()
        self._spellings = [(topic, one) for topic, _, spellings in topics for one in (topic, *spellings)]

    def find(self, words: list[str], is_spelled_out: Callable[[str], bool]) -> list[Found]:
        """A short form, such as "?shutdown", counts only for a topic that the article spells out somewhere."""
        found = self._full.find(words)
        longer = {place for one in found if len(one.places) > 1 for place in one.places}
        short = self._short.find(words, is_spelled_out)
        short = [one for one in short if len(one.places) > 1 or longer.isdisjoint(one.places)]
        replaced = {place for one in short for place in one.places}
        kept = [one for one in found if not replaced.issuperset(one.places)]
        return sorted(kept + short, key=lambda one: one.places)

    def spelled_out(self, text: str) -> set[str]:
        """Of the topics that have a short form, those that the text names in full."""
        return {one.name for one in self._of_short.find(plain_words(text))}

    def named(self, spelling: str) -> str | None:
        """The curated topic that these words spell."""
        return self._full.first(spelling)

    def title(self, topic: str) -> str:
        """With the capitals that a list gives it, as in "OPEC", and at least one at its start."""
        written = self._capitalised.get(topic, topic)
        return written[:1].upper() + written[1:]

    @cached_property
    def _full(self) -> Phrases:
        return Phrases(pair for pair in self._spellings if not pair[1].startswith(_SHORT))

    @cached_property
    def _short(self) -> Phrases:
        return Phrases((topic, one[1:]) for topic, one in self._spellings if one.startswith(_SHORT))

    @cached_property
    def _of_short(self) -> Phrases:
        shortened = {topic for topic, one in self._spellings if one.startswith(_SHORT)}
        return Phrases(pair for pair in self._spellings if pair[0] in shortened and not pair[1].startswith(_SHORT))


def load_topics() -> TopicList:
    path = settings.topics_file()
    return _topic_list(path, path.read_bytes() if path.is_file() else b"")


@lru_cache(maxsize=1)
def _topic_list(path: Path, content: bytes) -> TopicList:
    return TopicList(_own_table(path, content), word_lists("topics"))


def _own_table(path: Path, content: bytes) -> Table:
    try:
        table = tomllib.loads(content.decode("utf-8-sig"))
    except ValueError as error:
        raise UserError(f"Cannot read {path}: {error}. {_EXAMPLE}") from error
    for driver, entries in table.items():
        if driver not in DRIVERS or not isinstance(entries, dict):
            raise UserError(f"{path}: {driver} is not a driver. {_EXAMPLE}. The drivers are: {', '.join(DRIVERS)}.")
        for topic, spellings in entries.items():
            if not isinstance(spellings, list) or not all(map(_is_spelling, [topic, *spellings])):
                raise UserError(f"{path}: the topic {topic!r} needs a list of spellings, each in words. {_EXAMPLE}")
    return table


def _is_spelling(value: object) -> bool:
    return isinstance(value, str) and value.isprintable() and bool(plain_words("".join(value.split()[:1])))
