"""Parts of speech, from a lexicon and a few rules of context: rough, but quick and with no model."""

import re
from dataclasses import dataclass
from functools import cache, lru_cache

from causal_etl.enrich.wording.lists import FOLDER, word_lists, word_set
from causal_models.spans import Span

NOUNS = frozenset({"noun", "name"})
FINITE = frozenset({"verb", "past", "auxiliary"})
MODIFIERS = frozenset({"adjective", "number", "possessive"})
DAYS = word_set("monday tuesday wednesday thursday friday saturday sunday today yesterday")
MOVES = word_set(word_lists("figures")["moves"])
REPORTING = word_set(word_lists("grammar")["reporting"])

_TOKEN = re.compile(
    r"(?:[A-Za-z]\.){2,}|\d+(?:[.,'’]\d+)+\w*|\w+n['’]t\b|['’](?:s|re|ve|ll|d|m)\b|(?<=s)['’](?= \w)|"
    r"\w+(?:[-&]\w+|\.[A-Z]{1,2}\b)*|--|\S"
)
_BY_ENDING = (("ly", "adverb"), ("ed", "past"), ("ous", "adjective"), ("ive", "adjective"), ("able", "adjective"))
_BEFORE_NOUNS = frozenset({"determiner", "adjective", "possessive", "preposition"})
_BEFORE_PARTICIPLES = frozenset({"be", "been", "being", "having", "get", "got"})


@dataclass(slots=True)
class Token:
    word: str  # in lower case
    tag: str
    start: int
    end: int


def extent(tokens: list[Token]) -> Span:
    return Span(tokens[0].start, tokens[-1].end)


def is_known(word: str) -> bool:
    """Whether the lexicon has the word, or the word that it is a form of."""
    stem = re.sub(r"(?:s|ing|ier|iest|i[sz]e)$", "", word)
    return any(form in _lexicon() for form in (word, stem, f"{stem}e", f"{stem}y", word.removeprefix("non")))


def is_function_word(word: str) -> bool:
    return _lexicon().get(word) in ("preposition", "conjunction", "subordinator", "auxiliary")


def usual_tag(word: str) -> str | None:
    """What the word most often is."""
    return _lexicon().get(word)


def tag(text: str, span: Span) -> list[Token]:
    """`verb` and `past` are finite. Other forms are `infinitive`, `participle` and `gerund`."""
    tokens = [Token(*_look_up(match[0]), *match.span()) for match in _TOKEN.finditer(text, *span)]
    edge = Token("", "mark", 0, 0)
    before = edge
    for token, after in zip(tokens, [*tokens[1:], edge], strict=False):
        if token.tag == "capitalised":
            opens = before is edge or before.word in '"“.:-'
            token.tag = _lexicon()[token.word] if opens and after.tag not in ("capitalised", "name") else "name"
        token.tag = _in_context(before, token, after)
        if token.tag != "adverb":
            before = token
    return tokens


def _in_context(before: Token, token: Token, after: Token) -> str:
    match token.tag:
        case "possessive" if before.tag in ("pronoun", "subordinator") or before.word == "this":
            return "auxiliary"
        case "verb" | "noun" | "past" | "auxiliary" if _expects_infinitive(before) and _is_verb(token.word):
            return "infinitive" if before.word != "to" or token.tag != "noun" or _opens_object(after) else "noun"
        case "verb" if before.tag in _BEFORE_NOUNS and before.word != "this":
            return "noun"
        case "verb" | "past" if token.word in ("say", "says", "said", "think", "believe", "argue"):
            return token.tag
        case "verb" if before.tag not in ("pronoun", "subordinator") and (after.tag in FINITE or not after.word):
            return "noun"
        case "noun" if before.tag in ("noun", "name", "pronoun") and _is_verb(token.word.removesuffix("s")):
            return "verb" if before.tag == "pronoun" or _opens_object(after) else "noun"
        case "past" if before.tag == "auxiliary" or before.word in _BEFORE_PARTICIPLES or after.word == "by":
            return "past" if before.tag in ("noun", "name", "pronoun") and token.word in MOVES else "participle"
        case "past" | "gerund" if before.tag in _BEFORE_NOUNS or not before.word:
            if after.tag in ("noun", "adjective", "verb") and before.word != "this":
                return "adjective"
            return "noun" if before.tag in ("adjective", "possessive") or before.word in ("the", "a") else token.tag
    return token.tag


def _expects_infinitive(before: Token) -> bool:
    return before.word in ("to", "will", "would", "can", "could", "may", "might", "should", "must", "did", "does", "do")


def _opens_object(token: Token) -> bool:
    return token.word in ("the", "a", "an", "its", "their", "our") or token.tag == "number"


def _is_verb(word: str) -> bool:
    """Whether the word can be a verb's plain form."""
    return any(form in _lexicon() for form in (f"{word}ing", f"{word.removesuffix('e')}ing", f"{word}{word[-1:]}ing"))


@lru_cache(maxsize=50_000)
def _look_up(written: str) -> tuple[str, str]:
    word = written.lower().replace("’", "'")
    known = _lexicon().get(word)
    if word in ("'s", "'"):
        return word, "possessive"
    if word[0].isdigit() or word in "$€£¥%":
        return word, "number"
    if written[0].isupper():
        is_plain = known and word != "may" and (written.istitle() or len(word) == 1)
        if is_plain and known not in ("noun", "adjective", "verb", "past", "gerund"):
            return word, str(known)
        return word, "capitalised" if is_plain else "name"
    if known or not word[0].isalnum():
        return word, known or "mark"
    if "-" in word:
        return word, "noun" if word.endswith(("-off", "-offs", "-up", "-ups", "-out")) or word[
            1
        ] == "-" else "adjective"
    return word, next((part for ending, part in _BY_ENDING if word.endswith(ending)), "noun")


@cache
def _lexicon() -> dict[str, str]:
    _, *parts = re.split(r"\n\[(\w+)\]\n", (FOLDER / "lexicon.txt").read_text(encoding="utf-8"))
    lexicon: dict[str, str] = {}
    for part, words in (*zip(parts[::2], parts[1::2], strict=True), *word_lists("grammar")["tags"].items()):
        lexicon.update(dict.fromkeys(words.split(), part))
    return lexicon
