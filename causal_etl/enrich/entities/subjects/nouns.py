"""The noun that heads a phrase, and whether it is a party that no entity stands for."""

from collections.abc import Sequence

from causal_etl.enrich.entities import vocabulary as words
from causal_etl.enrich.entities.subjects.tokens import Token
from causal_etl.enrich.wording.tagging import usual_tag


def head(tokens: Sequence[Token]) -> str:
    """The last word, without a trailing figure, adjective or participle: "prices" in "prices sharply higher"."""
    return next((token.word for token in reversed(tokens) if not _trails(token)), tokens[0].word)


def _trails(token: Token) -> bool:
    if token.word in words.TRAILING:
        return True
    is_noun = token.entity or token.word in words.MEASURES or token.word in words.ACTS
    return not is_noun and (token.word.endswith(("ly", "ing")) or token.word[-1].isdigit() or _describes(token))


def _describes(token: Token) -> bool:
    return usual_tag(token.word) in ("adjective", "adverb") and not (token.capital or token.word in words.COMPANY_NOUNS)


def has_stranger(tokens: Sequence[Token]) -> bool:
    """Whether a name that is no known entity heads or owns the phrase."""
    unnamed = [token for token in tokens[-3:] if token.capital and not token.entity and token.word != "the"]
    is_long_name = len(unnamed) == 3 and head(tokens) not in words.MEASURES  # of ordinary words
    return is_long_name or any(
        token.capital
        and not token.entity
        and (token.owns or token is tokens[-1] or head(tokens) in ("shares", "stock"))
        and token.word.isalpha()
        and not (token is tokens[-1] and token.word.endswith("ing") and len(tokens) > 1 and tokens[-2].entity)
        and not any(
            token.word in known for known in (words.ordinary_words(), words.MEASURES, words.MONTHS, words.OPENERS)
        )
        for token in tokens
    )


def is_someone_elses(tokens: Sequence[Token]) -> bool:
    """As "investors", "industry sales" and "Brenmark's sales" are."""
    unnamed = {token.word for token in tokens if not token.entity}
    return head(tokens) in words.OTHERS or has_stranger(tokens) or not words.NOT_ONE_OWNER.isdisjoint(unnamed)
