"""Word documents (docx), as they read with every tracked change accepted."""

import zipfile
from collections.abc import Iterator
from html import escape
from typing import Any

import docx
from docx.oxml.ns import qn

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.archives import check_unpacked
from causal_etl.readers.authored.converted import read_html
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.text.markup import text_of

_TAGS = {"tbl": "table", "tr": "tr", "tc": "td"}
_CHARACTERS = {"tab": " ", "br": "<br>", "cr": "<br>", "noBreakHyphen": "-"}
_NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPr", "rPr", "sdtPr"}
_ELSEWHERE = {"footnoteReference": "footnotes", "endnoteReference": "endnotes", "altChunk": "embedded files"}


def read(file: InputFile) -> Iterator[Document | Rejected]:
    converter = _Converter(_opened(file), file)
    html = converter.html()
    return read_html(html, converter.heading, file)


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
        self.heading: str | None = None
        self._document, self._file = document, file
        self._title_styles = {style.style_id for style in document.styles if style.name in ("Title", "Heading 1")}
        self._raised_styles = set(
            document.styles.element.xpath("w:style[w:rPr/w:vertAlign/@w:val='superscript']/@w:styleId")
        )
        self._boxes: list[str] = []

    def html(self) -> str:
        return self._inside(self._document.element.body)

    def _inside(self, element: Any) -> str:
        return "".join(map(self._converted, element))

    def _converted(self, element: Any) -> str:
        name = str(element.tag).rpartition("}")[2]
        if name == "t":
            return escape(element.text or "", quote=False)
        if name == "r":
            return self._run(element)
        if name == "p":
            return self._paragraph(element)
        if name in _TAGS:
            return f"<{_TAGS[name]}>{self._inside(element)}</{_TAGS[name]}>"
        if name == "txbxContent":  # anchored in mid-sentence, so it waits for the paragraph's end
            box = self._inside(element)
            self._boxes.append(box)
            return ""
        if name in _ELSEWHERE:
            self._file.report_unread(_ELSEWHERE[name], f"The Word file's {_ELSEWHERE[name]} were not read.")
        return "" if name in _NOT_SHOWN else _CHARACTERS.get(name) or self._inside(element)

    def _paragraph(self, paragraph: Any) -> str:
        waiting, self._boxes = self._boxes, []
        words = self._inside(paragraph)
        boxes, self._boxes = self._boxes, waiting
        if not self.heading and _setting(paragraph, "pPr", "pStyle") in self._title_styles:
            words = words.replace("<br>", " ")
            self.heading = text_of(f"<p>{words}</p>")
        return f"<p>{words}</p>{''.join(boxes)}"

    def _run(self, run: Any) -> str:
        if _setting(run, "rPr", "vanish") in ("", "1", "true"):
            return ""
        is_raised = _setting(run, "rPr", "vertAlign") == "superscript"
        is_raised = is_raised or _setting(run, "rPr", "rStyle") in self._raised_styles
        return f"<sup>{self._inside(run)}</sup>" if is_raised else self._inside(run)


def _setting(element: Any, group: str, name: str) -> str | None:
    """Its value, which is empty for a switch that is simply on."""
    found = element.find(f"{qn(f'w:{group}')}/{qn(f'w:{name}')}")
    return None if found is None else str(found.get(qn("w:val"), ""))
