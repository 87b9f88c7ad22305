"""Names the fields that hold prose, a date, a zone or a ticker, and that a record's document has nothing of."""

import re
from collections.abc import Iterator
from itertools import islice

from causal_etl.documents import Document
from causal_etl.readers.dates.zones import split_label, zone_named
from causal_etl.readers.file import InputFile
from causal_etl.readers.tables.columns import ENVELOPE
from causal_etl.readers.tables.fields import Fields
from causal_etl.readers.tables.symbols import symbols_in
from causal_etl.readers.tables.values import is_blank, is_clock, looks_like_date
from causal_etl.readers.text.overlap import is_within
from causal_etl.tickers import is_name

_SYMBOL = r"(\$|[A-Z]{2,8}: ?)?[A-Z]{1,5}([.-][A-Z]{1,2}| [A-Z]{2}( Equity)?)?"
_SYMBOLS = re.compile(rf"{_SYMBOL}([,;| ]+{_SYMBOL})*")
_OTHER_CODES = re.compile(
    r"countr|curr|ccy|lang|locale|region|state|status|type|kind|categ|label|senti|rating|exchange|market|source|author"
    r"|action|signal|side|desk|form|unit|zone|tz|sector|flag|grade|class",
    re.I,
)
_NUMBER_OF_A_DATE = re.compile(r"(1\d{9}(\d{3})?|[34]\d{4}|(19|20)\d{6})(\.\d+)?")  # Unix's, Excel's, or 20240115
_OF_TIME = re.compile(r"time|date|when|epoch|stamp|ts\b|_at\b|_on\b", re.I)

_ZONE_IN_NAME = re.compile(r"[(\[]([A-Z]{1,3}T|[A-Z][\w ]+ [Tt]ime)[)\]]")
_ADVICE = {
    "prose": "If it is the article, read it with --column text={}.",
    "a date": "If it is the date of publication, read it with --column published_at={}.",
    "a time of day": "If it is the time of publication, name the column `time`.",
    "a time zone": "If it is the zone of the dates, name the column `timezone`, or set --timezone.",
    "what may be tickers": "If they are, read them with --column tickers={}.",
}


class Leftovers:
    """Looks over one file's records."""

    def __init__(self, file: InputFile) -> None:
        self._file = file
        self._named: set[str] = set()
        self._records = 0
        self._unseen = {role: name for role, name in file.options.columns.items() if name}

    def check(self, fields: Fields, document: Document) -> None:
        if not self._file.on_unread:
            return
        self._records += 1
        self._unseen = {role: name for role, name in self._unseen.items() if not fields.columns[role]}
        # Of several texts only one is read. A summary is meant to repeat the text, and so is no loss.
        taken = {name for role, names in fields.columns.items() if role != "text" for name in names}
        texts = fields.columns["text"]
        taken.update(texts if len(texts) == 1 and isinstance(fields.values[texts[0]], str) else ())
        taken.difference_update(name for name, value in fields.filled("summary") if _outweighs(value, document))
        for name, _ in fields.filled("published_at") if document.zone_assumed else ():
            if name not in self._named and _ZONE_IN_NAME.search(name) and not split_label(name)[1]:
                self._named.add(name)
                self._file.report_unread(name, f'The zone in the name "{name}" is not known. Set --timezone.')
        for name, value in fields.filled("tickers") if not document.tickers else ():
            if name not in self._named and any(map(is_name, symbols_in(value))):
                self._named.add(name)
                self._file.report_unread(name, f"The field {name} holds names, which were not taken for tickers.")
        for name, value in fields.values.items():
            if name in taken or name in self._named:
                continue
            if kind := _kind(name, value, fields, document):
                self._named.add(name)
                label = name if re.fullmatch(r"[\w.]+", name) else f'"{name}"'
                advice = _ADVICE[kind].format(label) if name else "Give it a name in the header."
                self._file.report_unread(name, f"The field {label} holds {kind}, and was not read. {advice}")

    def finish(self) -> None:
        """JSON leaves out empty fields, so only the whole file shows that a mapping is misspelt."""
        for role, name in self._unseen.items() if self._records else ():
            self._file.report_unread(name, f"No record has the field {name!r}, which `columns` gives for `{role}`.")


def _outweighs(summary: object, document: Document) -> bool:
    """Then the text may be only a stub, such as a paywall's."""
    return isinstance(summary, str) and len(summary) > len(document.text) and "<" not in summary


def _kind(name: str, value: object, fields: Fields, document: Document) -> str | None:
    """What a field holds that the document lacks. A role that the user set to none is not missed."""
    mapped = fields.options.columns
    for text in islice(_strings(value), 50):
        if len(text) > 30 and _is_prose(text) and not name.startswith(ENVELOPE):
            if mapped.get("text") != "" and not is_within(text, document.text):
                return "prose"
        elif len(text) > 60 or is_blank(text):
            continue
        elif not document.published_at and mapped.get("published_at") != "" and _is_date(name, text):
            return "a date"
        elif document.published_precision == "day" and is_clock(text) and not text.startswith("00:"):
            return "a time of day"
        elif document.published_precision == "time" and _is_zone(text) and ":" in str(fields.day()):
            if not re.search(r"(Z|[+-]\d\d:?\d\d|[A-Z]{2}T|UTC)$", str(fields.day())):
                return "a time zone"
        elif not document.tickers and "tickers" not in mapped and _is_symbol(name, text):
            return "what may be tickers"
    return None


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = [
            part
            for key, part in value.items()
            if isinstance(part, list | dict) or key in ("symbol", "ticker") or str(part).count(" ") > 4
        ]
    if isinstance(value, list):
        for part in value[:50]:
            yield from _strings(part)
    elif value is not None and not isinstance(value, bool | bytes):
        yield str(value).strip()


def _is_prose(text: str) -> bool:
    """Sentences, and not a list of names or keywords."""
    words = text[:1000].split()
    small = sum(word.isalpha() and word.islower() for word in words)
    return len(words) >= (6 if text.endswith((".", "!", "?", '"', "”", ">")) else 12) and small > len(words) / 3


def _is_date(name: str, text: str) -> bool:
    if _NUMBER_OF_A_DATE.fullmatch(text):  # as many ids are, so the name must agree, if there is one
        return name.isdigit() or bool(_OF_TIME.search(name))
    return looks_like_date(text)


def _is_zone(text: str) -> bool:
    return bool(re.search(r"/|[A-Z]T$|Time|^[+-]\d\d:?\d\d$", text) and zone_named(text))


def _is_symbol(name: str, text: str) -> bool:
    return len(text) > 2 and bool(_SYMBOLS.fullmatch(text)) and not _OTHER_CODES.search(name) and not zone_named(text)
