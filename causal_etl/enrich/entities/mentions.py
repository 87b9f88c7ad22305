"""Where an article names companies: with a code, with a legal form, from the list, or again in short."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from causal_etl.enrich.entities.companies import Company, CompanyList
from causal_etl.enrich.entities.company_names import may_be_same, name_key, name_words, without_possessive
from causal_etl.enrich.entities.vocabulary import COUNTRIES, EVERYDAY, LEGAL_FORMS, OPENERS, TITLES, TRADES
from causal_etl.tickers import US_EXCHANGE, US_MARKETS, plain_ticker
from causal_models.spans import Span

_WORD = r"(?:[A-ZÀ-Þ]|\d[A-Z]|[ei][A-Z])(?:[\w&]|[-.'’](?=\w))*+(?:(?<=\b[A-Z])\.)?"
_JOINER = r",? (?=(?:Inc|Ltd|LLC)\b)| (?:& |of |de |and (?=Co(?:mpany)?\b))?"
_NAME = re.compile(rf"(?<![\w&])(?<! \.){_WORD}(?:(?:{_JOINER}){_WORD}| plc\b){{0,20}}")
_CODE = re.compile(
    r"""\.?['’]?s?\ ?[(\[]\ ?(?:
      (?P<exchange>[A-Za-z][A-Za-z\ .-]{1,24}?)\ ?:\ ?(?P<symbol>[A-Z\d]{1,10}(?:[.-][A-Z]{1,2})?)\b[^()\n]{0,60}
    | (?P<ric>[A-Z\d]{1,8}[a-z]{0,2}(?:_p)?)\.(?P<market>[A-Z]{1,2})
    | \$?(?P<bare>[A-Z]{1,5}(?:-[A-Z])?)
    )\ ?[)\]]""",
    re.VERBOSE,
)
_FOREIGN_EXCHANGE = re.compile(r"[A-Z][A-Z .-]{1,7}$|Euronext|Nasdaq|Xetra")
_ORIGIN = re.compile(r"-(?:based|listed|owned|controlled|backed)\b")
_CUE_BEFORE = re.compile(r"(?:shares|stock|sales|revenue|profits?|earnings) (?:of|in|at) $", re.I)
_CUE_AFTER = re.compile(
    r"['’]| (?:shares?|stock|sales|revenue|profits?|earnings|margins?|results|ceo|q\d|said|says|"
    r"(?:report|post|warn|expect|forecast|cut|raise|lower|beat|miss|announce|blame|jump|surge|soar|gain|climb|rise|"
    r"fall|drop|slip|slide|slump|sink|tumble|plunge)(?:e?s|d|p?ed)?|rose|fell|slid|sank|lost)\b",
    re.I,
)


class Mention(NamedTuple):
    span: Span
    company: Company


def find_mentions(text: str, companies: CompanyList, tagged: Sequence[Company] = ()) -> list[Mention]:
    """In order of position. `tagged` are the companies that the vendor says the article is about."""
    runs = [_pieces(text, Span(*match.span())) for match in _NAME.finditer(text)]
    introduced: dict[str, Company] = {}
    for name, company in sorted(_introductions(text, runs, companies, tagged), key=lambda pair: not pair[1].ticker):
        introduced.setdefault(name_key(name), company)
    full_names = _full_names(text)
    known = _short_names(text, {*introduced.values(), *tagged}, full_names) | introduced

    def company_at(piece: Span) -> Company | None:
        name = _name(piece.of(text), companies)
        key = name_key(piece.of(text)) if name_key(piece.of(text)) in introduced else name_key(name)
        if name.isupper() and key.upper() in known:
            return known[key.upper()]
        if key in known and (key not in EVERYDAY or _has_legal_form(name) or _CODE.match(text, piece.end)):
            return known[key]
        could_be_other = key in EVERYDAY or key in full_names
        is_plain = len(name_words(name)) > 1 or (not could_be_other and _reads_as_company(text, piece))
        return companies.named(name) if is_plain else None

    mentions: list[Mention] = []
    for piece in (piece for pieces in runs for piece in pieces):
        if (not mentions or piece.start >= mentions[-1].span.end) and (found := company_at(piece)):
            mentions.append(Mention(piece, found))
    return mentions


def _name(written: str, companies: CompanyList) -> str:
    """Without its possessive, unless that is part of the name, as in Macy's."""
    bare = without_possessive(written)
    return written if companies.named(written) and not (bare.isupper() or companies.named(bare)) else bare


def _pieces(text: str, run: Span) -> list[Span]:
    """The parts of a run of capitalised words that could each be a whole name, leftmost and longest first."""
    words = [Span(*match.span()) for match in re.compile(r"[^ ,]+").finditer(text, *run)]
    plain = [word.of(text).casefold() for word in words]
    line = text[text.rfind("\n", 0, run.start) + 1 : run.end + 200].partition("\n")[0] if run.start < 200 else "plain"
    title_case = not re.search(r"\b(?!with|from|over|amid|into)[a-z]{4}", line)
    pieces = []
    for first in range(len(words)):
        before = plain[first - 1] if first else "the"
        if plain[first] in ("of", "de", "&") or not (title_case or before in OPENERS or _ends_name(before)):
            continue
        for last in reversed(range(first, len(words))):
            after = plain[last + 1] if last + 1 < len(words) else "ceo"
            if title_case or after in TITLES or _ends_name(plain[last]) or (after == "of" and last > first):
                pieces.append(words[first].joined(words[last]))
    return pieces


def _ends_name(word: str) -> bool:
    return word.endswith(("'s", "’s", "u.s.")) or word in LEGAL_FORMS or bool(_ORIGIN.search(word))


def _has_legal_form(name: str) -> bool:
    return " " in name and name[0] != "i" and name.split()[-1].casefold().replace(".", "") in LEGAL_FORMS  # iPhone SE


def _opens_with_origin(name: str) -> bool:
    """As "Germany's Lufthansa" and "Seattle-based Boeing" do."""
    first = name.split()[0].casefold()
    return bool(_ORIGIN.search(name)) or (first != without_possessive(first) and without_possessive(first) in COUNTRIES)


def _reads_as_company(text: str, piece: Span) -> bool:
    end = piece.start + len(without_possessive(piece.of(text)))
    return bool(_CUE_AFTER.match(text, end) or _CUE_BEFORE.search(text, max(piece.start - 12, 0), piece.start))


def _introductions(
    text: str, runs: list[list[Span]], companies: CompanyList, tagged: Sequence[Company]
) -> Iterator[tuple[str, Company]]:
    """The names that the article itself marks as companies."""
    for pieces in filter(None, runs):
        end = max(piece.end for piece in pieces)
        names = [_name(piece.of(text), companies) for piece in pieces if piece.end == end]
        names = [name for name in names if name.split()[0].casefold() not in OPENERS - {"on"} or companies.named(name)]
        names = [name for name in names if not _opens_with_origin(name)] or names
        if not names:
            continue
        name = next((name for name in names if companies.named(name)), names[0])
        code = _CODE.match(text, end)
        if company := code and _coded(code, name, companies, tagged):
            yield name, company
        elif _has_legal_form(name):
            yield name, companies.named(name) or Company(name=name)


def _coded(code: re.Match[str], name: str, companies: CompanyList, tagged: Sequence[Company]) -> Company | None:
    if code["bare"]:
        ticker, in_us = code["bare"], True
    elif code["ric"]:
        in_us = code["market"] in US_MARKETS
        root = re.sub(r"(?<=[A-Z])([ab])$", r"-\1", code["ric"]).upper()
        ticker = root if in_us else f"{code['ric']}.{code['market']}"
    elif in_us := bool(US_EXCHANGE.match(code["exchange"])):
        ticker = plain_ticker(code["symbol"])
    elif _FOREIGN_EXCHANGE.match(code["exchange"]):
        ticker = f"{code['exchange'].upper()}:{code['symbol']}"
    else:
        return None
    listed = companies.by_ticker.get(ticker)
    if listed and (name == ticker or not listed.name or any(may_be_same(name, own) for own in companies.names[listed])):
        return listed
    if not in_us and (listed := companies.named(name)) and listed.ticker == (code["ric"] or code["symbol"]):
        return listed
    if code["bare"] and not any(company.ticker == ticker for company in tagged):
        return None  # as likely an abbreviation as a ticker
    return Company(ticker=ticker, name=name)


def _full_names(text: str) -> dict[str, set[str]]:
    """What look like people's names, by surname. "Icahn" after "Carl Icahn" is not Icahn Enterprises."""
    found: dict[str, set[str]] = {}
    for first, last in re.findall(
        r"(?<![.\n] )\b([A-Z][a-z]+) (?=([A-Z][a-z]+)\b(?! [A-Z&]))", text.partition("\n")[2]
    ):
        if first.lower() not in OPENERS | EVERYDAY:
            found.setdefault(last.lower(), set()).add(first.lower())
    return found


def _short_names(text: str, companies: set[Company], full_names: dict[str, set[str]]) -> dict[str, Company]:
    """What else the article may call each company: "Goldman", "Disney", and in capitals "GS" and "J&J"."""
    lower_case = set(re.findall(r"\b[a-z]+", text))
    meanings: dict[str, set[Company]] = {}
    for company in companies:
        words = name_words(company.name or "")
        surnames = {last for last, firsts in full_names.items() if firsts.difference(words)}
        keys = {"".join(words[:count]) for count in range(1, len(words))} | set(words[-1:]) - lower_case - TRADES
        initials = "".join(word[0] for word in words)
        capitals = {name_key(company.ticker or "").upper(), initials.upper()} - {"US", "UK", "EU", "AI", "CEO"}
        for key in keys - surnames - OPENERS - TITLES | capitals | {"".join(words)}:
            if len(key) > 1:
                meanings.setdefault(key, set()).add(company)
    return {key: found.pop() for key, found in meanings.items() if len(found) == 1}
