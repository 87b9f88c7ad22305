"""Tries a source the way a run would, and keeps nothing."""

from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from sqlalchemy import Engine

from causal_etl.documents import Document, Rejected
from causal_etl.errors import Archived, NotReady, SourceError
from causal_etl.readers import read
from causal_etl.sources.base import Context, Source

SAMPLE_ITEMS = 3
SAMPLE_RECORDS = 50


def check_source(source: Source, engine: Engine | None = None) -> str:
    """Describe the first document that the source gives, or raise SourceError to say why it gives none."""
    context = Context(engine=engine)
    source.verify(context)
    problems = []
    with TemporaryDirectory() as folder:
        sample = Path(folder, "sample")
        for item in islice(source.items(None, context), SAMPLE_ITEMS):
            try:
                item.fetch(sample)
            except (NotReady, Archived):
                continue
            records = list(islice(read(sample, name=item.name, options=source.read), SAMPLE_RECORDS))
            documents = [record for record in records if isinstance(record, Document)]
            rejected = [record for record in records if isinstance(record, Rejected)]
            if len(documents) >= max(1, len(rejected)):
                return _describe(documents[0], item.name)
            problems += [f"{item.name}, {record.position}: {record.detail}" for record in rejected[:1]]
    if problems:
        raise SourceError(problems[0])
    return "Reached, but it has nothing to take now."


def _describe(document: Document, name: str) -> str:
    day = document.published_at.date() if document.published_at else "undated"
    return f'Read "{(document.title or document.text)[:60]}" ({day}) from {name}'
