"""How much the readers take, and the way they refuse the rest."""

from causal_etl.documents import Rejected

MB = 2**20

FILE_BYTES = 20_480 * MB  # a streamed dump, after unpacking
DOCUMENT_BYTES = 1024 * MB  # a filing or a PDF, binary parts included
PROSE_BYTES = 256 * MB  # what is left of it without markup
OFFICE_BYTES = 256 * MB  # an xls or a Word file, which is loaded whole
TEXT_BYTES = 64 * MB  # a record, a feed or a text file
PAGE_BYTES = 32 * MB
UNPACK_RATIO = 500  # text packs 3 to 20 times; only filler packs this well
JSON_DEPTH = 100
ARCHIVE_DEPTH = 2
PART_DEPTH = 6  # attachments within attachments
SHEET_ROWS = 1_048_576  # Excel's own
PDF_PAGES = 10_000

_EXCERPT = 300


class Unreadable(Exception):
    """Stops the reading of one record or of a whole file."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason
        self.publisher: str | None = None
        self.url: str | None = None

    def at(self, position: str, excerpt: str = "") -> Rejected:
        return Rejected(
            position=position,
            reason=self.reason,
            detail=storable(str(self), 1000),
            excerpt=storable(excerpt, _EXCERPT),
            content=excerpt.encode(errors="replace").decode() if len(excerpt) > _EXCERPT else "",
            publisher=self.publisher,
            url=self.url,
        )


def check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise Unreadable("too_large", f"The limit for {what} is {limit // MB:,} MB, and this is larger. Split it.")


def json_too_deep() -> Unreadable:
    return Unreadable("too_deep", f"The JSON is nested more than {JSON_DEPTH} deep.")


def storable(text: str, length: int) -> str:
    """Bad input gets quoted, and PostgreSQL stores neither a NUL nor half a surrogate pair."""
    return "".join(character if character.isprintable() else " " for character in text[:length]).strip()
