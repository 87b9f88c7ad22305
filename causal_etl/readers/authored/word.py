"""Word documents (docx), as they read with every tracked change accepted."""

import zipfile
from collections.abc import Iterator
from html import escape
from typing import Any

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import qn

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.archives import check_unpacked
from causal_etl.readers.authored.converted import read_html
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable

_TAGS = {"tbl": "table", "tr": "tr", "tc": "td"}
_CHARACTERS = {"tab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"}
_VALUE, _LOOKS = qn("w:val"), f"{qn('w:rPr')}/*"
_LEAST_LIFT = 4
_DEEPEST_STYLE = 10
_NOTES = ("/footnotes", "/endnotes")


def read(file: InputFile) -> Iterator[Document | Rejected]:
    return read_html(_Converter(_opened(file), file).html(), file)


def _opened(file: InputFile) -> Any:
    with zipfile.ZipFile(file.path) as archive:
        sizes = {entry.filename: entry.file_size for entry in archive.infolist()}
    check_unpacked(sum(sizes.values()), file)
    limits.check_size(sum(sizes.values()), limits.OFFICE_BYTES, "a Word file, unpacked")
    markup = sum(size for name, size in sizes.items() if not name.startswith(("word/media/", "word/embeddings/")))
    limits.check_size(markup, limits.TEXT_BYTES, "the XML in a Word file")
    try:
        with file.path.open("rb") as stream:
            return docx.Document(stream)
    except MemoryError:
        raise
    except Exception as error:  # python-docx lets through whatever its zip and XML parsers raise
        raise Unreadable("damaged", f"The Word file cannot be opened ({error}). Save it again as docx.") from None


class _Converter:
    """python-docx's own `text` leaves out what is in tracked insertions, fields, content controls and text boxes."""

    def __init__(self, document: Any, file: InputFile) -> None:
        self._document, self._file = document, file
        used = set(document.element.xpath(".//w:pStyle/@w:val"))
        ids = {style.name: style.style_id for style in document.styles if style.style_id in used}
        self._top_style = ids.get("Title") or ids.get("Heading 1")
        self._styles = {style.style_id: style.element for style in document.styles}
        self._boxes: list[str] = []

    def html(self) -> str:
        parts = (link.target_part for link in self._document.part.rels.values() if link.reltype.endswith(_NOTES))
        notes = (self._inside(parse_xml(part.blob)) for part in parts)
        return self._inside(self._document.element.body) + "".join(notes)

    def _inside(self, element: Any) -> str:
        return "".join(map(self._converted, element))

    def _converted(self, element: Any) -> str:
        name = _name(element)
        if name == "t":
            return escape(element.text or "", quote=False)
        if name == "r":
            return self._run(element)
        if name == "p":
            return self._paragraph(element)
        if name == "f":  # an equation's fraction
            return " " + "/".join(self._inside(part) for part in element if _name(part) in ("num", "den"))
        if name in _TAGS:
            return f"<{_TAGS[name]}>{self._inside(element)}</{_TAGS[name]}>"
        if name == "txbxContent":  # anchored in mid-sentence, so it waits for the paragraph's end
            box = self._inside(element)
            self._boxes.append(box)
            return ""
        if name == "altChunk":
            self._file.report_unread("embedded files", "A file within the Word file was not read. Save it from Word.")
        return "" if name in _NOT_SHOWN else _CHARACTERS.get(name) or self._inside(element)

    def _paragraph(self, paragraph: Any) -> str:
        waiting, self._boxes = self._boxes, []
        words = self._inside(paragraph)
        boxes, self._boxes = self._boxes, waiting
        if self._top_style and paragraph.style == self._top_style:
            return f"<h1>{words.replace('<br>', ' ')}</h1>{''.join(boxes)}"
        return f"<p>{words}</p>{''.join(boxes)}"

    def _run(self, run: Any) -> str:
        looks = _looks(run)
        looks = self._inherited(looks.get("rStyle")) | looks
        if any(looks.get(unseen) in ("1", "true", "on") for unseen in ("vanish", "strike", "dstrike")):
            return ""
        lift = looks.get("position", "")  # in half points
        is_raised = looks.get("vertAlign") == "superscript" or (lift.isdecimal() and int(lift) >= _LEAST_LIFT)
        return f"<sup>{self._inside(run)}</sup>" if is_raised else self._inside(run)

    def _inherited(self, style_id: str | None) -> dict[str, str]:
        looks: dict[str, str] = {}
        for _ in range(_DEEPEST_STYLE):
            if (style := self._styles.get(style_id)) is None:
                break
            looks, style_id = _looks(style) | looks, style.basedOn_val
        return looks


def _looks(element: Any) -> dict[str, str]:
    return {_name(look): look.get(_VALUE, "1") for look in element.iterfind(_LOOKS)}


def _name(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]
