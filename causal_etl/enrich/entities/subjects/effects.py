"""The one entity whose number moved, or that acted, in an effect."""

import re
from collections.abc import Sequence
from itertools import pairwise

from causal_etl.enrich.entities.entity import Entity
from causal_etl.enrich.entities.subjects.article import Article, verb_after
from causal_etl.enrich.entities.subjects.discourse import Discourse
from causal_etl.enrich.entities.subjects.implied import Measure, Pointer
from causal_etl.enrich.entities.subjects.nouns import has_stranger, head, is_someone_elses
from causal_etl.enrich.entities.subjects.owners import Owner, owner
from causal_etl.enrich.entities.subjects.tokens import (
    POSSESSIVES,
    PRONOUNS,
    Phrase,
    Token,
    is_adverb,
    is_verb,
    opening_phrases,
)
from causal_etl.enrich.entities.vocabulary import (
    ACCOUNTS,
    AFFECTING_VERBS,
    AUXILIARIES,
    CHANGES,
    COMPANY_NOUNS,
    CONJUNCTIONS,
    DETERMINERS,
    GOVERNMENT,
    INDICATORS,
    MAYBE_ACCOUNTS,
    MAYBE_INDICATORS,
    MEASURES,
    MOVES,
    OTHERS,
    PARTS,
    PREPOSITIONS,
    REPORTING,
    STATECRAFT,
    STEPS,
    TRADING_VERBS,
    VERBS,
    VERBS_OR_NOUNS,
    VIEWS,
    WILLING,
    WORLDWIDE,
)
from causal_etl.enrich.wording.tagging import usual_tag
from causal_models.inference.segmenting import has_figure
from causal_models.spans import Span

_EMPTY_IT = re.compile(
    r"it(?:['’]s)? (?:(?!to )\w+ ){0,3}?(?:hard|harder|easy|easier|(?:more )?difficult|(?:im)?possible|(?:un)?clear"
    r"|important|tough|tougher|(?:un)?likely (?:that|the)|necessary|cheaper|time|worth|seems?|appears|looks"
    r"|takes|expensive|attractive|appealing|challenging|positive|negative|good|bad|great|better|unviable|no \w+"
    r"|means|makes sense|feels|sounds|goes without|turns out)\b"
    r"|it(?:['’]s| is| was| \w+ be| \w+ have been| becomes| makes) "
    r"(?:an?|not|very|really|just|all|about|(?:\w+ly )?because)\b(?! \w+(?:ed|ing)\b)",
    re.I,
)
# "A strong dollar makes gold dearer for buyers abroad" is said of a price that fell.
_PRICE_TO_SOME = re.compile(
    r"\b(?:(?:more|less) (?:expensive|costly|affordable)|cheaper|dearer|costlier|pricier) (?:for|to|in)\b"
)
_NATIONAL = INDICATORS | MAYBE_INDICATORS
_PLAINLY_NATIONAL = INDICATORS | GOVERNMENT | {"country", "nation", "bloc"}  # as "activity" and "jobs" are not
_OF_A_BUSINESS = ("revenue", "profit", "margin", "cost", "volume", "cash_debt")
_ACCOUNTS = ACCOUNTS | {"performance", "growth"}
_NUMBERS = MAYBE_ACCOUNTS | MOVES | {"increase", "decrease", "improvement"}
_PRICED = {
    "share_price": ("index", "company", "sector"),
    "market_price": ("commodity", "currency", "index", "rate"),
    "rates": ("rate",),
}


def find_subject(article: Article, discourse: Discourse, effect: Span, metric: str | None) -> Entity | None:
    subject = _best_guess(article, discourse, effect, metric)
    tokens = article.tokens(effect)
    if not subject:
        return _of_story(discourse, tokens, metric)
    if subject.type == "commodity" and _PRICE_TO_SOME.search(effect.of(article.text)):
        return None
    if subject.type != "company":
        return _thing_meant(discourse, subject, tokens, metric)
    if any(token.entity == subject for token in tokens):  # but not in "the new iPhone is lighter"
        is_of_a_product = metric in ("other", "market_price") and article.names_only_a_brand(tokens, subject)
        is_of_a_business = metric == "other" and any(token.word in _ACCOUNTS for token in tokens)
        return None if is_of_a_product and not is_of_a_business else subject
    is_given = article.is_given_to(effect.start) or article.is_given_to(effect.start - len("it "))
    return subject if is_given or _is_implied(discourse, subject, tokens, metric) else None


def _of_story(discourse: Discourse, tokens: Sequence[Token], metric: str | None) -> Entity | None:
    """With no party in the effect, a step in a report on results is its company's, and a number its economy's."""
    said = {token.word for token in tokens}
    if not tokens or said & (OTHERS | WORLDWIDE) or has_stranger(tokens[:1]):
        return None
    if metric == "action":
        found = discourse.resolve(Measure("result", tokens[0].start))
    else:
        is_national = metric == "economy" or (metric == "cash_debt" and said & MEASURES)
        found = discourse.resolve(Measure("condition", tokens[0].start)) if is_national else None
    is_alone = all(token.entity == found and not token.owns for token in tokens if token.entity)
    return found if is_alone else None


def _thing_meant(discourse: Discourse, thing: Entity, tokens: Sequence[Token], metric: str | None) -> Entity | None:
    if thing.type == "commodity" and metric in ("other", "action"):  # not in "oil poured into the sea"
        return thing if any(token.word in MEASURES for token in tokens) else None
    if thing.type == "country" and not any(token.entity or token.word in _PLAINLY_NATIONAL for token in tokens):
        return thing if tokens[0].word in ("it", "its") or discourse.is_about_country(thing) else None
    if thing.id == "index:stocks":
        return next((discourse.stocks(token) for token in tokens if token.entity == thing), thing)
    return discourse.bonds(tokens[0].start) if thing.id == "rate:bonds" else thing


def _is_implied(discourse: Discourse, company: Entity, tokens: Sequence[Token], metric: str | None) -> bool:
    """A company that the effect does not name must be the one in view, or the article's if its business is meant."""
    said = {token.word for token in tokens}
    if not said.isdisjoint(("we", "us", "our", "shares", "stock")):
        return True
    if [token.word for token in tokens[:2]] == ["it", "to"]:  # what is made to act is seldom a product
        return discourse.is_about(company) or discourse.is_in_view(company, tokens[0].start)
    if tokens[0].word == "it" and metric == "other" and not discourse.is_about(company):
        return discourse.opens_sentence(company, tokens[0].start)
    is_of_a_business = (
        metric != "other" or discourse.reports_on(company) or not said.isdisjoint([*COMPANY_NOUNS, *PARTS, *STEPS])
    )
    return (is_of_a_business and discourse.is_about(company)) or discourse.is_in_view(company, tokens[0].start)


def _best_guess(article: Article, discourse: Discourse, effect: Span, metric: str | None) -> Entity | None:
    tokens = _without_view(_without_lead_in(article.tokens(effect)))
    if tokens and _is_empty_it(article.text, tokens):
        tokens = _clause_after_it(tokens)
    if not tokens or tokens[0].word == "what":
        return None
    if article.text.endswith("whose ", 0, tokens[0].start) and head(tokens[:3]) not in OTHERS:
        return discourse.holder(tokens[0].start - len("whose "))
    if article.is_given_to(it := tokens[0].start - len("it ")):
        return discourse.resolve(Pointer("it", it))
    if tokens[0].word == "that" and len(tokens) > 1 and is_verb(tokens, 1):  # "that is a coup for Acme"
        return discourse.resolve(_object(tokens[1:], metric))
    if _is_verb_phrase(article, tokens):
        return _of_verb_phrase(discourse, tokens, metric)
    return _of_clause(discourse, tokens, metric, has_figure(effect.of(article.text)))


def _is_empty_it(text: str, tokens: Sequence[Token]) -> bool:
    """As in "it is hard to say" and "made it costly for Acme"."""
    if tokens[0].word != "it":
        return False
    said = [token.word for token in tokens[1:8] if token.word not in AUXILIARIES and not token.word.endswith("ly")]
    is_judgement = len(said) > 1 and usual_tag(said[0]) == "adjective" and said[1] in ("to", "for", "that")
    return (is_judgement and said[0] not in WILLING) or bool(_EMPTY_IT.match(text, tokens[0].start))


def _clause_after_it(tokens: list[Token]) -> list[Token]:
    """The end of "it is harder for | Acme to borrow" and of "it is unlikely that | Acme will borrow"."""
    said = [token.word for token in tokens[:10]]
    for place, (word, following) in enumerate(pairwise(said[:5]), 1):
        if word in ("likely", "unlikely") and following in ("that", "the"):
            return _without_lead_in(tokens[place:])
    return tokens[said.index("for") + 1 :] if "for" in said[:5] and "to" in said[said.index("for") :] else []


def _of_verb_phrase(discourse: Discourse, tokens: list[Token], metric: str | None) -> Entity | None:
    """The thing that was moved, in "lifted Acme's shares". Else who acted, in "cut its forecast"."""
    affected = _object(tokens[1:], metric)
    if isinstance(affected, Entity) and metric != "action":
        return affected
    return (
        _priced(tokens, metric)
        or discourse.actor(tokens[0].start)
        or discourse.resolve(affected or _owner_within(tokens))
    )


def _of_clause(discourse: Discourse, tokens: list[Token], metric: str | None, is_quantified: bool) -> Entity | None:
    """The owner of the opening phrases, which may have no verb after them."""
    phrases, stop = opening_phrases(tokens)
    verb = verb_after(tokens, stop)
    predicate = [] if verb is None else tokens[verb:]
    said = predicate[0].word if predicate else None
    found = owner(phrases, metric)
    if said in REPORTING:
        found = _speaker_or_reported(found, predicate[1:], metric)
    if isinstance(found, Measure) and found.kind in ("quantity", "act") and is_quantified:
        found = found._replace(kind="account")
    subject = discourse.resolve(found)
    is_official = subject.type == "institution" if subject else tokens[0].word in ("we", "our")
    is_a_view = bool(phrases) and head(phrases[0].tokens).startswith(("forecast", "expectation", "outlook"))
    if metric == "economy" and is_official and tokens[0].word in ("we", "our", "its") and not is_a_view:  # "its index"
        subject = discourse.resolve(Measure("indicator", tokens[0].start))
    if subject:
        if subject.type == "country" and predicate and metric != "rates":
            return _priced(predicate, metric) or subject  # "China's data lifted stocks"
        return None if _has_second_subject(tokens, verb or stop, subject) else subject
    if said in TRADING_VERBS and (priced := _priced(predicate, metric)):
        return priced
    if found or not phrases or not _names_no_party(phrases[0].tokens):
        return None
    affected = _affected(phrases, predicate[1:] if metric != "action" else [], metric) or _done_to(predicate)
    return discourse.resolve(affected or _owner_within(tokens) or _implied_by_metric(phrases, metric))


def _implied_by_metric(phrases: Sequence[Phrase], metric: str | None) -> Measure | None:
    """For "a weak quarter" or "a slowdown in hiring", where only the model says what kind of number moved."""
    tokens = [token for phrase in phrases for token in phrase.tokens]
    if any(token.entity or token.word in WORLDWIDE for token in tokens):
        return None
    if any(token.word in OTHERS for token in tokens):  # "difficulty hiring workers"
        return Measure("surveyed", tokens[0].start) if metric == "economy" else None
    said = {token.word for token in tokens}
    if metric == "economy" and said & MEASURES:
        return Measure("indicator" if said & _NATIONAL else "condition", tokens[0].start)
    is_a_move = head(phrases[0].tokens) in MOVES and (len(phrases) == 1 or "price" in said)
    if metric in ("share_price", "market_price") and is_a_move:
        return Measure("move", tokens[0].start)
    if (
        len(phrases) == 1
        and tokens[0].word in ("the", "this", "these")
        and head(tokens) in STEPS
        and metric != "economy"
    ):
        return Measure("step", tokens[0].start)
    if metric in ("other", None) and head(phrases[0].tokens) in _NUMBERS:
        return Measure("result", tokens[0].start)
    if metric in _OF_A_BUSINESS:
        return Measure("unnamed", tokens[0].start)
    return Measure("surveyed", tokens[0].start) if metric in ("economy", "market_price") else None


def _owner_within(tokens: Sequence[Token]) -> Owner:
    """Words such as "the company", wherever they stand: "fees that the company earns", "a hole in the economy"."""
    is_anonymous = not any(token.entity.type != "country" if token.entity else token.word in OTHERS for token in tokens)
    if any(is_someone_elses(phrase.tokens) for phrase in opening_phrases(tokens)[0][-1:]):
        return None
    for article, noun in pairwise(tokens):
        if article.word == "its" and is_anonymous:
            return Pointer("it", article.start)
        if article.word == "the" and (noun.word in ("company", "firm") or COMPANY_NOUNS.get(noun.word)):
            return Pointer("company", article.start, COMPANY_NOUNS[noun.word])
        if (article.word, noun.word) == ("the", "economy") and not any(token.entity for token in tokens):
            return Measure("indicator", article.start)
    return None


def _names_no_party(tokens: Sequence[Token]) -> bool:
    is_person = tokens[0].word in PRONOUNS or tokens[0].word == "me" or has_stranger(tokens[:1])
    return not (is_person or any(token.entity for token in tokens) or is_someone_elses(tokens))


def _affected(phrases: Sequence[Phrase], predicate: list[Token], metric: str | None) -> Owner:
    """For an effect that opens with no party: "years of doubt for Acme", "the delay added to Acme's troubles"."""
    for place, phrase in enumerate(phrases[:4]):
        if is_someone_elses(phrase.tokens):
            return None
        if (
            place
            and (found := owner(phrases[place:], metric))
            and (_is_affected(found, phrase, metric) or _befalls(found, phrase, head(phrases[0].tokens)))
        ):
            return found
    is_another_named = any(token.entity for phrase in phrases for token in phrase.tokens)
    return None if is_another_named else _object(predicate, metric)


def _done_to(predicate: Sequence[Token]) -> Entity | None:
    """The company in "the deal | will cost Acme dearly"."""
    objects = (token.entity for verb, token in pairwise(predicate[:4]) if verb.word in AFFECTING_VERBS)
    return next((entity for entity in objects if entity and entity.type == "company"), None)


def _is_affected(found: Entity | Pointer | Measure, phrase: Phrase, metric: str | None) -> bool:
    """Acme is, in "a setback for Acme" and "a bid by Acme", but not in "protests at Acme" or "doubts about Acme"."""
    if isinstance(found, Entity) and found.type == "country":
        return metric == "economy" and (
            phrase.link in ("of", "through") or (phrase.link == "in" and len(phrase.tokens) <= 2)
        )
    if phrase.link == "by":
        return metric != "other"
    if phrase.link == "for" or (
        phrase.link == "of" and (phrase.tokens[0].word in POSSESSIVES or phrase.tokens[0].owns)
    ):
        return True
    return phrase.link in ("of", "at", "in", "on") and metric not in ("other", "action")


def _befalls(found: Owner, phrase: Phrase, noun: str) -> bool:
    """As in "efforts by OPEC", "a blow to Acme", "problems at Acme" and "doubts about Acme's strategy"."""
    if phrase.link == "by":
        return noun in STATECRAFT
    if not isinstance(found, Entity) or found.type != "company":
        return False
    is_its_own = any(token.owns for token in phrase.tokens) and head(phrase.tokens) in MEASURES | STATECRAFT
    return is_its_own or (phrase.link in ("to", "at") and noun in CHANGES)


def _object(predicate: Sequence[Token], metric: str | None) -> Owner:
    """Whom the words after a verb are about: "Acme's troubles", "a problem for the company"."""
    start = next((place for place in range(len(predicate)) if not is_verb(predicate, place)), 0)
    for link, tokens in opening_phrases(predicate, start)[0][:3]:
        if is_someone_elses(tokens) or link in ("and", "like", "than"):
            break
        if link == "for" or any(token.owns for token in tokens):
            found = owner([Phrase(None, tokens)], metric)
            is_party = isinstance(found, Pointer) or (isinstance(found, Entity) and found.type != "country")
            return found if is_party else None
    return None


def _without_lead_in(tokens: list[Token]) -> list[Token]:
    """From the subject on: without "but", "still" or "in the third quarter,"."""
    while tokens and not tokens[0].entity:
        first = tokens[0]
        if first.word in PREPOSITIONS and first.word != "to":
            is_a_day = len(tokens) > 1 and tokens[1].word.endswith("day")  # "on Monday" needs no comma
            comma = next((place for place, token in enumerate(tokens[: 3 if is_a_day else 14]) if token.is_mark), 0)
            tokens = tokens[max(comma, is_a_day) + 1 :]
        elif len(tokens) > 2 and _is_preamble(tokens):
            tokens = tokens[2:]
        elif first.is_mark or is_adverb(first) or (first.word in CONJUNCTIONS and len(tokens) > 1):
            if first.word == "that" and is_verb(tokens, 1):
                break
            tokens = tokens[1:]
        else:
            break
    return tokens


def _is_preamble(tokens: Sequence[Token]) -> bool:
    """Whether the first two tokens are as "Separately," or "there is" are."""
    first = tokens[0].word
    return (first.endswith("ly") and tokens[1].is_mark) or (first == "there" and is_verb(tokens, 1))


def _is_verb_phrase(article: Article, tokens: Sequence[Token]) -> bool:
    first = tokens[0]
    if first.entity or first.capital or first.word in ("are", "were"):  # whose subject is more than one
        return False
    if first.word.endswith("ing") and any(token.word in AUXILIARIES for token in tokens[1:6]):
        return False
    if (
        first.word == "to"
        or first.word in VERBS
        or (article.text.endswith(" to ", 0, first.start) and first.word in VERBS_OR_NOUNS)
    ):
        return True
    following = tokens[1].word if len(tokens) > 1 else ""
    if article.text.endswith((" and ", " but ", " which "), 0, first.start) and _opens_a_predicate(first, following):
        return True
    if following == "to" and first.word.endswith("ing") and first.word not in MEASURES:  # "aiming to triple"
        return True
    return following in ("its", "the", "a", "an") and (
        first.word.endswith(("ed", "ing")) or first.word in VERBS_OR_NOUNS
    )


def _opens_a_predicate(first: Token, following: str) -> bool:
    """As "retreated", "delayed some" and "will have" do, and "increased costs" may not."""
    has_no_noun = not following or following in PREPOSITIONS or following in DETERMINERS
    return first.word in AUXILIARIES or (first.word.endswith("ed") and has_no_noun)


def _without_view(tokens: list[Token]) -> list[Token]:
    """The clause in "fears that Acme will default", with or without its "that"."""
    for place, token in enumerate(tokens[:5]):
        if token.owns or token.word in PREPOSITIONS:
            break
        if token.word in VIEWS and place + 3 < len(tokens):
            rest = tokens[place + 1 :]
            opens = (at for at, one in enumerate(rest[:4], 1) if one.word in ("that", "whether"))
            return rest if rest[0].word in ("the", "it") else next((rest[at:] for at in opens), tokens)
    return tokens


def _speaker_or_reported(speaker: Owner, statement: list[Token], metric: str | None) -> Owner:
    """Acme, both in "Acme expects sales to fall" and in "analysts expect Acme's sales to fall"."""
    rest = _without_lead_in(statement)
    if "that" in (opening := [token.word for token in statement[:5]]):  # "reported last week that"
        rest = _without_lead_in(statement[opening.index("that") :])
    elif len(rest) > 1 and rest[0].word.endswith("day"):
        rest = _without_lead_in(rest[1:])
    reported = owner(opening_phrases(rest)[0], metric) if rest else None
    match speaker, reported:
        case (None, _) | (_, Entity(type="company" | "country") | Measure(kind="indicator")):
            return reported
        case Pointer(kind="businesses"), _:
            return reported or speaker
    return speaker


def _priced(tokens: Sequence[Token], metric: str | None) -> Entity | None:
    """The one priced thing in "investors dumped the dollar"."""
    types = _PRICED.get(metric or "", ())
    named = {token.entity for token in tokens[:6] if token.entity and token.entity.type in types}
    return named.pop() if len(named) == 1 else None


def _has_second_subject(tokens: Sequence[Token], start: int, subject: Entity) -> bool:
    """As "Acme slid 3%, while Harlowe fell 2%" has."""
    is_company = subject.type == "company"
    for place in range(start + 1, len(tokens) - 2):
        if tokens[place].word in ("and", "while") and not tokens[place].entity:
            phrases, stop = opening_phrases(tokens, place + 1)
            other = owner(phrases[:2], None) if stop < len(tokens) and is_verb(tokens, stop) else None
            if isinstance(other, Entity) and other != subject and (other.type == "company") == is_company:
                return True
    return False
