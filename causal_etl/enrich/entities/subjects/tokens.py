"""A shallow grammar: words with their entities, verbs, and the noun phrases that open a clause."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from causal_etl.enrich.entities.entity import Entity, Mention
from causal_etl.enrich.entities.vocabulary import (
    ADVERBS,
    AUXILIARIES,
    CHANGES,
    COMPANY_NOUNS,
    CONJUNCTIONS,
    DETERMINERS,
    MEASURES,
    PARTICIPLES,
    PREDETERMINERS,
    PREPOSITIONS,
    VERBS,
    VERBS_OR_NOUNS,
)
from causal_etl.enrich.wording.tagging import FINITE, usual_tag
from causal_models.spans import Span

POSSESSIVES = frozenset(["its", "our", "their", "his", "her", "your", "my"])
PRONOUNS = frozenset(["it", "we", "us", "they", "them", "he", "she", "you", "i", "there"])

_TOKEN = re.compile(
    r"\([^()]{0,80}\)|(?!The )(?:[A-Z][\w.]+,? ){0,3}[A-Z][\w.]+-based\b"  # asides
    r"|(?<= )\.[A-Z][A-Z\d]+\b"  # an index's code
    r"|(?P<word>(?:[A-Za-z]\.){2,}|[$€£]?\d[\d.,]*\w|[$€£]?\w+(?:[-&]\w+|['’]t\b)*)"
    r"(?P<owns>['’]s\b|(?<=s)['’](?!\w))?|(?P<mark>[,;:–—]|(?<= )--?(?= )|['’](?:re|ve|ll|d)\b)"
)
_OWNS = re.compile(r"['’]s\b|(?<=s)['’](?!\w)|\.?(?: ?\([^()]{0,40}\))['’]s\b")
_BEFORE_NOUNS = DETERMINERS | POSSESSIVES | (PREPOSITIONS - {"to"})
_MARKS = frozenset([",", ";", ":", "–", "—", "-", "--"])


class Token(NamedTuple):
    word: str  # in lower case; a name's last word
    start: int
    entity: Entity | None = None
    owns: bool = False  # it has a possessive
    capital: bool = False

    @property
    def is_mark(self) -> bool:
        return self.word in _MARKS


class Phrase(NamedTuple):
    """A noun phrase, with the preposition or conjunction that joins it to the one before."""

    link: str | None
    tokens: list[Token]


def tokenize(text: str, span: Span, mentions: Sequence[Mention]) -> list[Token]:
    """Each mention is one token, and whatever is in brackets is left out."""
    tokens: list[Token] = []
    waiting = list(reversed(mentions))
    end = span.start
    for match in _TOKEN.finditer(text, *span):
        if match.start() < end:
            continue
        while waiting and waiting[-1].span.end <= match.start():
            waiting.pop()
        word = match["word"]
        if word and waiting and waiting[-1].span.start < match.end():
            name, entity = waiting.pop()
            owns = text.endswith(("'s", "’s"), *name) or _OWNS.match(text, name.end)
            end = owns.end() if isinstance(owns, re.Match) else name.end
            is_prefix = text.startswith("-", name.end) and text[name.end + 1 : name.end + 2].islower()
            if is_prefix or word.startswith(("non-", "anti-", "ex-")):  # "Google-owned", "non-Google"
                tokens.append(Token(word.lower(), match.start()))
                end = max(end, match.end())
            else:
                last_word = name.of(text).rsplit(" ", 1)[-1].lower()
                tokens.append(Token(last_word, name.start, entity, bool(owns), text[name.start].isupper()))
        elif word:
            plain = "i.t." if word == "IT" else word.lower().replace("’", "'")
            if match["owns"] and plain in ("it", "that", "there", "he", "she", "what", "who"):
                tokens += [Token(plain, match.start()), Token("is", match.end("word"))]
            else:
                tokens.append(Token(plain, match.start(), None, bool(match["owns"]), word[0].isupper()))
        elif match["mark"]:
            tokens.append(Token(match["mark"].replace("’", "'"), match.start()))
    return tokens


def is_verb(tokens: Sequence[Token], place: int) -> bool:
    token = tokens[place]
    if token.entity or token.owns:
        return False
    before = tokens[place - 1] if place else None
    if before and before.word == "than":
        return False
    if before and before.word == "percent" and token.word in CHANGES:  # "a 5 percent slide"
        return False
    if token.word in AUXILIARIES:
        return not (token.word == "may" and token.capital and (not before or before.word in PREPOSITIONS))
    if before and (before.word in _BEFORE_NOUNS or (before.owns and not before.entity)) and not before.entity:
        return before.word in ("this", "these", "those") and token.word in VERBS
    if token.word in VERBS:
        return not (before and before.owns and token.word.endswith("s"))
    if token.word in VERBS_OR_NOUNS:
        return _is_verb_here(tokens, place)
    if token.word.endswith("s") and before and before.entity and not before.owns:  # "Korea grabs a share"
        return usual_tag(token.word) in FINITE and token.word not in MEASURES
    if token.word.endswith("ed") and "-" not in token.word:
        return (
            before is not None and not before.owns and (token.word not in PARTICIPLES or _is_verb_here(tokens, place))
        )
    return before is not None and _is_unlisted_verb(before, token, tokens[place + 1 : place + 2])


def _is_unlisted_verb(before: Token, token: Token, after: Sequence[Token]) -> bool:
    """As in "helped it produce" and "the company split the job"."""
    if before.word in ("it", "we", "they"):
        return usual_tag(token.word) == "verb"
    is_actor = before.word in COMPANY_NOUNS or (before.entity is not None and before.entity.type == "company")
    has_object = any(one.word in ("the", "its") for one in after)
    return is_actor and has_object and not before.owns and usual_tag(token.word) in ("verb", "past", "noun")


def _is_verb_here(tokens: Sequence[Token], place: int) -> bool:
    """For a word that may be a noun or an adjective: "prices rise", "Acme cuts jobs", but "job cuts hurt"."""
    if not place:
        return False
    word, before = tokens[place].word, tokens[place - 1]
    if before.word in PRONOUNS or before.word in AUXILIARIES or before.word in ("to", "also", "which", "who", ","):
        return True
    after = tokens[place + 1].word if place + 1 < len(tokens) else ""
    if before.owns or after in AUXILIARIES or after in ("rose", "fell", "grew", "of"):
        return False
    if word in ("said", "says", "told") or after in DETERMINERS or after in POSSESSIVES or after[:1].isdigit():
        return True
    if before.entity and before.entity.type == "company" and after and tokens[place + 1].entity:  # "Acme pay Harlowe"
        return True
    is_name = (before.entity is not None and before.entity.type != "sector") or before.word in COMPANY_NOUNS
    if word.endswith("ed") or word in ("cut", "hit", "beat", "set", "put"):
        return is_name or before.word.endswith("s") or not after or after in PREPOSITIONS or after.endswith("ly")
    return is_name if word.endswith("s") else before.word.endswith("s") or before.word in COMPANY_NOUNS


def is_adverb(token: Token) -> bool:
    return not token.entity and token.word in ADVERBS


def opening_phrases(tokens: Sequence[Token], start: int = 0) -> tuple[list[Phrase], int]:
    """The noun phrases from `start` up to the first verb or mark, and the place where they stop."""
    phrases = [Phrase(None, [])]
    place = start
    for place in range(start, len(tokens)):
        token = tokens[place]
        if token.entity or _joins_modifiers(tokens, place):
            phrases[-1].tokens.append(token)
        elif token.word == "," and _before_its_name(tokens, place):
            continue
        elif token.word == "," and _in_a_list(tokens, place):
            phrases.append(Phrase("and", []))
        elif token.is_mark or is_verb(tokens, place):
            break
        elif token.word in PREPOSITIONS or token.word in ("and", "or"):
            if token.word == "to" and place + 1 < len(tokens) and _is_infinitive(tokens, place + 1):
                break
            phrases.append(Phrase("and" if token.word == "or" else token.word, []))
        elif token.word in CONJUNCTIONS or (token.word in PRONOUNS and phrases[-1].tokens):
            break
        elif phrases[-1].tokens and _opens_another_phrase(phrases[-1].tokens[-1], token):
            phrases.append(Phrase(token.word, [token]))
        elif not is_adverb(token):
            phrases[-1].tokens.append(token)
    else:
        place = len(tokens)
    return [phrase for phrase in phrases if phrase.tokens], place


def _opens_another_phrase(before: Token, token: Token) -> bool:
    """As a second object does: "made the stock | the day's best"."""
    return token.word in ("the", "a", "an", "its") and not token.capital and before.word not in PREDETERMINERS


def _joins_modifiers(tokens: Sequence[Token], place: int) -> bool:
    """As in "the power and engineering group", "consumer and business confidence" and "weaker than expected"."""
    if tokens[place].word == "than":
        following = "".join(token.word for token in tokens[place + 1 : place + 2])
        return following in ("expected", "forecast", "anticipated") or following.lstrip("$€£")[:1].isdigit()
    if tokens[place].word != "and" or not place:
        return False
    if before := tokens[place - 1].entity:  # "oil and gas producer Acme"
        return before.type == "commodity" and any(one.word in COMPANY_NOUNS for one in tokens[place + 2 : place + 3])
    if tokens[place - 1].word in ("consumer", "business", "investor", "household"):
        return True
    article = place - 3 if place > 2 and tokens[place - 2].entity else place - 2  # "the Dutch banking and"
    is_described = article >= 0 and tokens[article].word == "the" and not tokens[place - 1].capital
    return is_described and any(token.word in COMPANY_NOUNS for token in tokens[place + 2 : place + 4])


def _before_its_name(tokens: Sequence[Token], comma: int) -> bool:
    """As the comma is in "another retailer, Acme, fell"."""
    if not 0 < comma < len(tokens) - 2 or tokens[comma - 1].word not in (*COMPANY_NOUNS, "shareholder", "rival"):
        return False
    name = tokens[comma + 1].entity
    return name is not None and name.type == "company" and tokens[comma + 2].word == ","


def _in_a_list(tokens: Sequence[Token], comma: int) -> bool:
    """As the comma is in "Acme, Harlowe and Tessary"."""
    following = tokens[comma + 1 : comma + 3]
    if not (following and comma and tokens[comma - 1].entity and following[0].entity):
        return False
    return not following[0].owns and following[0].entity.type != "country"


def _is_infinitive(tokens: Sequence[Token], place: int) -> bool:
    token = tokens[place]
    return not (token.entity or token.owns or token.word in _BEFORE_NOUNS or token.word.endswith("s"))


def clause_starts(tokens: Sequence[Token]) -> Iterator[int]:
    """Each place at which a clause could start."""
    yield 0
    for place, token in enumerate(tokens[:-1]):
        if token.is_mark or (not token.entity and (token.word in CONJUNCTIONS or token.word in ("said", "says"))):
            yield place + 1
