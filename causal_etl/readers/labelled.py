"""Articles that a script wrote out as text, each under lines such as "Title: ..." and "Date: ..."."""

import re
from collections.abc import Iterator

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.calls.transcript import RULE
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.tables.columns import match_columns
from causal_etl.readers.tables.records import Record, documents

_FIELD = re.compile(r"([A-Za-z][\w ()]{1,30}):(?:\s+(.*))?")
_UP_TO_TITLE = r"(?:[A-Za-z ]{2,20}: .*\n+){0,4}?(?i:title|headline): "
_OTHER_LABELS = re.compile(r"authors?|by(line)?|section|category|tags|keywords|language|company", re.I)


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "a text file")
    with file.open() as stream:
        text = RULE.sub("", stream.read()).strip("\ufeff \t\n")
    parts = re.split(rf"\n(?={re.escape(text.partition(':')[0])}:)(?={_UP_TO_TITLE})", text)
    records = [Record(f"article {number}", _fields(part, file)) for number, part in enumerate(parts, start=1)]
    if len(records) == 1:
        records = [Record("file", {"docid": file.basename, **records[0].fields})]
    for item in documents(lambda: iter(records), file):
        yield as_release(item) if isinstance(item, Document) else item


def _fields(article: str, file: InputFile) -> dict[str, str]:
    """The text starts at its own label, or at the first line that has no known one."""
    lines = article.split("\n")
    fields: dict[str, str] = {}
    for index, line in enumerate(lines):
        if not line.strip():
            continue
        field = _FIELD.fullmatch(line.strip())
        name = field[1].replace("URL Source", "URL") if field else ""
        roles = match_columns([name], file.options)
        if not field or not (any(roles.values()) or _OTHER_LABELS.fullmatch(name)):
            return fields | {"body": "\n".join(lines[index:])}
        if roles["text"]:
            return fields | {name: "\n".join([field[2] or "", *lines[index + 1 :]])}
        fields[name] = field[2] or ""
    return fields
