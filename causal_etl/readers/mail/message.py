"""One e-mail: its subject, date and words, and then the documents that are attached to it."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import UTC
from email.errors import CloseBoundaryNotFoundDefect
from email.message import EmailMessage, MIMEPart
from email.utils import parseaddr, parsedate_to_datetime
from functools import cache
from hashlib import blake2b
from itertools import pairwise

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import article
from causal_etl.readers.dates import Dates, Moment
from causal_etl.readers.file import InputFile
from causal_etl.readers.filings.releases import as_release
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.mail.wording import headline_of, words_of_html, words_of_text
from causal_etl.readers.parts import part_of, read_part
from causal_etl.readers.plain import split_articles
from causal_etl.readers.text import one_line
from causal_etl.readers.text.digests import is_headline

# Spaces that gateways add to a line. The library takes them for part of the encoding's name, or of the text.
_PADDING = re.compile(rb"(?i)(\nContent-Transfer-Encoding: *[\w-]+|=)[ \t]++(?=\r?\n)")
_HEADERS = re.compile(rb"(?m)(?:^[\w-]+:.*\n(?:[ \t].*\n)*+)++")
_OWN = [re.compile(rb"(?im)^%s:" % name) for name in (b"From", b"Message-ID", b"MIME-Version")]
_NOT_A_DOCUMENT = re.compile(r"^(image|audio|video)/|calendar|/ics|vcard|signature|css|-status|(amp|watch)-html")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "one message")
    content = file.path.read_bytes()
    is_whole = re.search(rb"(?im)^Content-Type:\s*message/", content)  # those are within it, and not after it
    messages = [content] if is_whole else _joined(content)
    if len(messages) == 1:
        yield from read_message(content, file.basename, "file", file)
        return
    for number, message in enumerate(messages, start=1):
        try:
            yield from read_message(message, number, f"message {number}", file)
        except Unreadable as error:
            yield error.at(f"message {number}")


def _joined(content: bytes) -> list[bytes]:
    """Messages that were joined end to end. The headers that a reply quotes have no MIME-Version."""
    starts = [block.start() for block in _HEADERS.finditer(content) if all(sign.search(block[0]) for sign in _OWN)]
    return [content[start:end] for start, end in pairwise([0, *starts[1:], len(content)])]


def read_message(content: bytes, id: str | int, position: str, file: InputFile) -> Iterator[Document | Rejected]:
    """`id` is for a message with no Message-ID."""
    message = _parsed(content)
    if message_id := _header(message, "Message-ID"):
        id = f"mail:{blake2b(message_id.encode(), digest_size=12).hexdigest()}"  # it may have an address in it
    sent = _sent(message, file)
    parts = list(_leaves(message))
    bodies = [part for part in parts if _is_body(part)]
    if bodies and (url := _header(message, "Snapshot-Content-Location")):  # a page that a browser saved as MHTML
        with part_of(file, _content(bodies[0]), url, bodies[0].get_content_charset()) as page:
            yield from read_part(page, id=str(id), position=position, known_at=sent)
        return
    attached = [part for part in parts if not (_is_body(part) or _NOT_A_DOCUMENT.search(part.get_content_type()))]
    if (body := _words(message, file)) or not attached:
        name, address = parseaddr(_header(message, "From"))
        named = file.options.publisher or (name if "@" not in name else "") or address.partition("@")[2]
        try:
            document = article(
                id=id,
                position=position,
                global_id=str(id) if message_id else None,
                title=headline_of(_header(message, "Subject")),
                body=body,
                publisher=named,
                published=sent,
            )
        except Unreadable as error:
            yield error.at(position, headline_of(_header(message, "Subject")))
        else:
            yield from _stories(document, body, named)
    for number, part in enumerate(attached, start=1):
        name = one_line(part.get_filename() or "").rpartition("/")[2] or "attachment"
        place = f"{position}, {name}".removeprefix("file, ")
        with part_of(file, _content(part), name, part.get_content_charset()) as attachment:
            for item in read_part(attachment, id=f"{id}/{number}/{name}", position=place, known_at=sent):
                yield replace(item, numbered=True) if isinstance(id, int) and isinstance(item, Document) else item


def _stories(message: Document, body: str, sender: str) -> Iterator[Document | Rejected]:
    """The message, or each story of a digest, which no back-test may see before it was sent."""
    parts = split_articles(body)
    if len(parts) == 1:
        yield as_release(message)
        return
    for number, lines in enumerate(parts, start=1):
        id, position = f"{message.id}/story {number}", f"{message.position}, story {number}".removeprefix("file, ")
        title = lines[0] if is_headline(lines[0]) else message.title
        try:
            story = article(id=id, position=position, title=title, body="\n".join(lines), publisher=sender)
        except Unreadable as error:
            yield error.at(position, lines[0])
            continue
        yield as_release(
            replace(
                message,
                id=id,
                position=position,
                global_id=message.global_id and id,
                title=story.title,
                text=story.text,
                sections=story.sections,
                publisher=story.publisher,
            )
        )


def _parsed(content: bytes) -> EmailMessage:
    content = content.removeprefix(codecs.BOM_UTF8).lstrip()
    if b"\n" not in content:
        content = content.replace(b"\r", b"\n")
    content = _PADDING.sub(rb"\1", content)
    # The library parses a header anew each time that it is asked for, which would be most of the work.
    policy = email.policy.default.clone(header_factory=cache(email.policy.default.header_factory))
    try:
        message = email.message_from_bytes(content, policy=policy)
    except RecursionError:
        raise Unreadable("too_deep", "The message's parts are nested too deeply.") from None
    if not len(message):
        raise Unreadable("damaged", "The message has no headers. Save it from the mail program as .eml.")
    if any(isinstance(defect, CloseBoundaryNotFoundDefect) for defect in message.defects):
        raise Unreadable("damaged", "The message ends early. Save it again.")
    if message.get_content_subtype() in ("encrypted", "pkcs7-mime", "x-pkcs7-mime"):
        raise Unreadable("encrypted", "The message is encrypted or sealed. Save a decrypted copy.")
    return message


def _header(message: EmailMessage, name: str) -> str:
    """Parsed as free text, because the parsers of addresses and ids raise on much that senders write."""
    raw = next((value for key, value in message.raw_items() if key.lower() == name.lower()), "")
    return one_line(str(email.policy.default.header_fetch_parse("Subject", raw[:2000])))


def _sent(message: EmailMessage, file: InputFile) -> Moment | None:
    dates = Dates(file.options)
    stated = _header(message, "Date") or _header(message, "Sent")  # as Outlook saves a message as text
    for text in (stated, _header(message, "Received").rpartition(";")[2]):
        with suppress(ValueError):
            if text.endswith("-0000"):  # UTC, from a sender that does not give its own zone
                return dates.read_or_none(parsedate_to_datetime(text), UTC)
        if moment := dates.read_or_none(text):
            return moment
    if stated:
        file.report_unread("Date", f"A message's date, {stated[:80]!r}, could not be read.")
    return None


def _leaves(part: MIMEPart) -> Iterator[MIMEPart]:
    """An attached message is a leaf: it has a subject and a date of its own."""
    if part.get_content_maintype() == "multipart" and part.is_multipart():
        for child in part.iter_parts():
            yield from _leaves(child)
    else:
        yield part


def _is_body(part: MIMEPart) -> bool:
    return part.get_content_type() in ("text/plain", "text/html") and not (part.is_attachment() or part.get_filename())


def _words(part: MIMEPart, file: InputFile) -> str:
    """Of a text and its HTML twin, the HTML, whose paragraphs are sure, unless it says much less."""
    if part.get_content_maintype() == "multipart":
        children = list(part.iter_parts())
        if part.get_content_subtype() != "alternative" or len(children) < 2:
            return "\n".join(filter(None, (_words(child, file) for child in children)))
        plain, *richer = children
        best = next(filter(None, (_words(child, file) for child in reversed(richer))), "")
        if len(best) > len(_content(plain)) / 2 > 0:  # cleaning could only shorten the plain text
            return best
        fallback = _words(plain, file)
        return best if len(best) > len(fallback) / 2 else fallback
    if not _is_body(part):
        return ""
    with part_of(file, _content(part), "body", part.get_content_charset()) as body, body.open() as stream:
        text = stream.read()
    if part.get_content_subtype() == "html":
        return words_of_html(text)
    if str(part.get_param("format")).lower() == "flowed":  # a space at a line's end marks a soft break
        text = text.replace(" \n", "" if str(part.get_param("delsp")).lower() == "yes" else " ")
    return words_of_text(text)


def _content(part: MIMEPart) -> bytes:
    if part.get_content_type() == "message/rfc822":
        return bytes(part.get_content())
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
