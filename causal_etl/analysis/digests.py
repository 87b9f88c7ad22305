"""A digest: the stories that say what moved some entities, or what some topics moved."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time, timedelta
from heapq import nlargest
from typing import Any, NamedTuple

from sqlalchemy import Connection, text

from causal_etl.analysis.suggestions import Suggestion, describe

MOST_IN_A_SECTION = 50

# A signal's trading day may come some days after its news, so a late one goes by when it was published.
_STORIES = text("""
    SELECT DISTINCT ON (story_id) story_id, statement_id, published_at, new_topics, polarity,
        coalesce(published_at < CAST(:after AS timestamptz) - interval '2 days', false) AS is_old
    FROM causal.statement_details s, CAST(published_at AT TIME ZONE 'UTC' AS date) AS day, LATERAL (
        SELECT ARRAY(
            SELECT given FROM unnest(topics) AS given
            WHERE subject IS NOT NULL AND day IS NOT NULL AND (:topic IS NULL OR given = :topic) AND NOT EXISTS (
                SELECT FROM causal.signals earlier
                WHERE entity = s.subject AND topic = given COLLATE "C" AND trade_date BETWEEN day - 90 AND day + 7 AND (
                    trade_date < day OR day > (
                        SELECT published_at AT TIME ZONE 'UTC' FROM causal.statement_details
                        WHERE statement_id = earlier.statement_id
                    )
                ) OFFSET 0
            )
        ) AS new_topics OFFSET 0
    ) novel
    WHERE shown AND modality = 'actual'
        AND CASE WHEN :topic IS NULL THEN subject = :member ELSE topics @> ARRAY[:topic] END
        AND (:since IS NULL OR published_at >= :since) AND (:before IS NULL OR published_at < :before)
        AND (:watch_list_id IS NULL OR extracted_at > :after AND extracted_at <= :through AND NOT EXISTS (
            -- Neither another model nor a better reading of its file makes it news again.
            SELECT FROM causal.documents same JOIN causal.extractions USING (document_id)
            WHERE same.identity = s.identity AND same.first_seen_at >= s.first_seen_at AND extracted_at <= :after
        ) AND NOT EXISTS (
            SELECT FROM causal.story_members copy
            JOIN causal.documents d USING (document_id)
            JOIN causal.documents revision USING (identity)
            JOIN causal.digested_documents sent ON sent.document_id = revision.document_id
            WHERE copy.story_id = s.story_id AND sent.watch_list_id = :watch_list_id
        ))
    ORDER BY story_id, new_topics = '{}', topics = '{}', subject IS NULL, polarity IS NULL,
        causal.clarity(confidence, quote, topics, cause_refers_to) DESC, effect_start, cause_start
""")
# A date in the future is a misreading. With max() in place of the LIMIT, the view would be read whole.
_LATEST = text("""
    SELECT CAST(published_at AT TIME ZONE 'UTC' AS date) FROM causal.cause_effects
    WHERE published_at < least(:before, now()) ORDER BY published_at DESC LIMIT 1
""")
_QUOTED = text("""
    SELECT story_id, statement_id, document_id, published_at, title, url, publisher, quote,
        previous_sentence, cause_refers_to, effect_refers_to, cause, effect, metric, impact, polarity, topics,
        (SELECT coalesce(name, ticker) FROM causal.names WHERE id = subject) AS subject_name
    FROM causal.statement_details WHERE statement_id = ANY(:ids)
""")


class Item(NamedTuple):
    """A story, by the one of its statements that tells most."""

    story_id: str
    statement_id: int
    document_id: int
    published_at: datetime | None
    title: str | None
    url: str | None
    publisher: str | None
    quote: str
    previous_sentence: str | None
    cause_refers_to: str | None
    effect_refers_to: str | None
    cause: str
    effect: str
    metric: str | None
    impact: str | None
    polarity: str | None
    topics: list[str]
    subject_name: str | None
    new_topics: list[str]  # not said of its subject in the 90 days before
    also: list[Suggestion]  # the later members that the story concerns too


class Section(NamedTuple):
    member: Suggestion
    items: list[Item]
    more: int  # stories that there was no room for


class Digest(NamedTuple):
    sections: list[Section]

    @property
    def items(self) -> list[Item]:
        return [item for section in self.sections for item in section.items]


class Unsent(NamedTuple):
    """What was first extracted in this period, whenever it was published, but for stories that the list has had."""

    watch_list_id: int
    after: datetime
    through: datetime


def compile_digest(
    connection: Connection,
    members: Sequence[str],
    since: date | None = None,
    until: date | None = None,
    *,
    unsent: Unsent | None = None,
) -> Digest:
    """The days are UTC, and both are included. A story goes under the first member that it concerns."""
    limits: dict[str, Any] = unsent._asdict() if unsent else dict.fromkeys(Unsent._fields)
    limits["since"] = since and datetime.combine(since, time(), UTC)
    limits["before"] = datetime.combine(until, time(), UTC) + timedelta(days=1) if until and until < date.max else None
    sections, told = [], dict[str, Item]()
    for member in describe(connection, members).values():
        asked = {"member": member.id, "topic": member.name if member.type == "topic" else None}
        stories = []
        for story in connection.execute(_STORIES, limits | asked):
            if story.story_id in told:
                told[story.story_id].also.append(member)
            else:
                stories.append(story)
        # An archive that was loaded overnight gets only the room that the day's news leaves.
        chosen = nlargest(MOST_IN_A_SECTION, stories, key=lambda story: (not story.is_old, _newsworthiness(story)))
        if items := _items(connection, sorted(chosen, key=_newsworthiness, reverse=True)):
            sections.append(Section(member, items, len(stories) - len(chosen)))
            told |= {item.story_id: item for item in items}
    return Digest(sections)


def latest_day(connection: Connection, before: date | None = None) -> date | None:
    """The last UTC day that has news."""
    day: date | None = connection.scalar(_LATEST, {"before": before and datetime.combine(before, time(), UTC)})
    return day


def _newsworthiness(story: Any) -> tuple[Any, ...]:
    return bool(story.new_topics), bool(story.polarity), bool(story.published_at), story.published_at


def _items(connection: Connection, stories: Sequence[Any]) -> list[Item]:
    rows = connection.execute(_QUOTED, {"ids": [story.statement_id for story in stories]})
    quoted = {row.statement_id: row._asdict() for row in rows}
    kept = (one for one in stories if one.statement_id in quoted)
    return [Item(**quoted[one.statement_id], new_topics=one.new_topics, also=[]) for one in kept]
