"""A text file as one article."""

import re
from collections.abc import Iterator

from causal_etl.documents import Document
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.dates.datelines import printed_date
from causal_etl.readers.file import InputFile
from causal_etl.readers.text import normalise
from causal_etl.readers.text.unwrap import ENDS_SENTENCE

_LONGEST_HEADLINE = 200


def read(file: InputFile) -> Iterator[Document]:
    limits.check_size(file.size, limits.TEXT_BYTES, "a text file")
    with file.open() as stream:
        text = normalise(re.sub(r"^#{1,6} +(.*)", r"\n\1\n", stream.read(), flags=re.M))  # Markdown headings
    first, _, rest = text.partition("\n")
    is_headline = rest and len(first) <= _LONGEST_HEADLINE and not ENDS_SENTENCE.search(first.rstrip("?"))
    yield article(
        id=file.basename,
        position="file",
        title=first if is_headline else None,
        body=text,
        published=printed_date(text),
        url=file.url,
        publisher=file.options.publisher,
    )
