"""The topics of one document's causes."""

import re
from collections.abc import Callable

from causal_etl.enrich.topics.curated import TopicList
from causal_etl.enrich.topics.found import found_topics
from causal_etl.enrich.wording.phrases import plain_words
from causal_models.spans import Span

_STRETCH = 10_000  # characters. A short form in a long filing need not mean what it did pages earlier.
# In "ample supply outweighed the sanctions", the sanctions pushed the other way.
_OVERRULED = re.compile(
    r"\s(?:(?:overshadow|outweigh)(?:s|ed|ing)?|offset(?:s|ting)?|eclipsed|despite)\s(?!by\b)", re.I
)


class Topics:
    def __init__(self, text: str, curated: TopicList, names_entity: Callable[[Span], bool]) -> None:
        self._text, self._curated, self._names_entity = text, curated, names_entity
        self._by_stretch: dict[int, set[str]] = {}

    def of(self, cause: Span) -> list[str]:
        """The curated topics, and then any other phrase that the cause is about."""
        if overruled := _OVERRULED.search(self._text, *cause):
            cause = Span(cause.start, overruled.start())
        words = plain_words(cause.of(self._text))
        listed = self._curated.find(words, lambda topic: topic in self._spelled_out(cause.start // _STRETCH))
        taken = {words[place] for one in listed for place in one.places}

        def is_taken(phrase: Span) -> bool:
            return not taken.isdisjoint(plain_words(phrase.of(self._text))) or self._names_entity(phrase)

        return [*(one.name for one in listed), *found_topics(self._text, cause, is_taken)]

    def _spelled_out(self, stretch: int) -> set[str]:
        if stretch not in self._by_stretch:
            nearby = self._text[max(stretch - 1, 0) * _STRETCH : (stretch + 2) * _STRETCH]
            self._by_stretch[stretch] = self._curated.spelled_out(nearby)
        return self._by_stretch[stretch]
