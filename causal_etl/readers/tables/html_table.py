"""HTML that is a table of articles, as web applications export it, often under the name .xls."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from lxml import etree

from causal_etl.documents import Document, Rejected
from causal_etl.readers import limits
from causal_etl.readers.articles import web_address
from causal_etl.readers.file import InputFile
from causal_etl.readers.limits import Unreadable
from causal_etl.readers.options import ReadOptions
from causal_etl.readers.tables.columns import match_columns
from causal_etl.readers.tables.headers import HEADER_ROWS, find_header, roles_by_content
from causal_etl.readers.tables.records import documents
from causal_etl.readers.tables.rows import Row
from causal_etl.readers.tables.sheets import Sheet, records_of_sheets
from causal_etl.readers.text.markup import text_of

_MOST_OF_PAGE = 0.6
_WIDEST = 1000  # columns
_LONGEST_SPANS = {"colspan": 100, "rowspan": 65_534}

Cells = list[etree._Element]


def read(file: InputFile) -> Iterator[Document | Rejected]:
    limits.check_size(file.size, limits.TEXT_BYTES, "an HTML table")
    with file.open() as stream:
        return read_html(stream.read(), file)


def read_html(html: str, file: InputFile) -> Iterator[Document | Rejected]:
    if html.lower().count("<table") > html.lower().count("</table"):
        raise Unreadable("damaged", "The HTML table ends early. Export it again.")
    every = _parsed(html).xpath("//table[not(.//table)]")
    tables = [table for table in every if _lists_articles(table, file.options)] or every
    if not tables:
        raise Unreadable("no_text", "The file holds no table. If Excel saved it as a web page, save it as xlsx.")
    sheets = [Sheet(str(n), partial(_rows, table, n, file.options)) for n, table in enumerate(tables, start=1)]
    return documents(lambda: records_of_sheets(sheets, file, "table"), file)


def is_table_of_articles(html: str, options: ReadOptions) -> bool:
    """Whether such tables are most of the text. An article may have a table in it, or be laid out with one."""
    tree = _parsed(html)
    tables = [table for table in tree.iter("table") if _lists_articles(table, options)]
    return sum(len(_words(table)) for table in tables) > _MOST_OF_PAGE * len(_words(tree))


def _parsed(html: str) -> etree._Element:
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    tree = etree.fromstring(f"<html>{html}".replace("\x00", "").encode(), parser)
    etree.strip_elements(tree, "script", "style", "title", "xml", "nav", "footer", with_tail=False)
    return tree


def _lists_articles(table: etree._Element, options: ReadOptions) -> bool:
    rows = [texts for cells in islice(_grid(table), HEADER_ROWS) if any(texts := list(map(_words, cells)))]
    if len(rows) < 2 or table.find(".//table") is not None:
        return False
    score, _ = find_header(rows, options)
    is_headed = bool(table.xpath("(tr | */tr)[th and not(td)]"))  # and not labels down its left side
    return score >= 2 or (score > 0 and is_headed) or "published_at" in roles_by_content(rows)


def _rows(table: etree._Element, table_number: int, options: ReadOptions) -> Iterator[Row]:
    """If the headlines are links and no column has addresses, the links become one."""
    top = [list(map(_words, cells)) for cells in islice(_grid(table), HEADER_ROWS)]
    score, header = find_header(top, options)
    columns = match_columns(top[header] if score else [], options)
    linked = top[header].index(columns["title"][0]) if columns["title"] and not columns["url"] else None
    addresses = [top[header].index(name) for name in columns["url"]]
    if score and (caption := table.find("caption")) is not None:  # it may give the zone
        yield f"table {table_number}, caption", [_words(caption)]
    for index, cells in enumerate(_grid(table)):
        texts = [(_link(cell) if place in addresses else None) or _text(cell) for place, cell in enumerate(cells)]
        if linked is not None and len(cells) == len(top[header]):
            texts.append("url" if texts == top[header] else _link(cells[linked]) or "")
        yield f"table {table_number}, row {index + 1}", texts


def _grid(table: etree._Element) -> Iterator[Cells]:
    """Each row's cells by column. A cell is in each row that it spans, and in the first of its columns."""
    above: dict[int, tuple[etree._Element, int]] = {}  # by column: the cell, and the last row that it reaches
    blank = etree.Element("td")
    for index, row in enumerate(table.xpath("tr | */tr")):
        cells: Cells = []
        own = row.iterchildren("td", "th")
        while True:
            if len(cells) > _WIDEST:
                raise Unreadable("too_large", f"The limit for an HTML table is {_WIDEST:,} columns. Save it as CSV.")
            if len(cells) in above and above[len(cells)][1] >= index:
                cells.append(above[len(cells)][0])
            elif (cell := next(own, None)) is not None:
                above[len(cells)] = cell, index + _span(cell, "rowspan") - 1
                cells += [cell, *[blank] * (_span(cell, "colspan") - 1)]
            else:
                break
        yield cells


def _span(cell: etree._Element, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return min(max(int(value), 1), _LONGEST_SPANS[attribute]) if value.isdecimal() else 1


def _link(cell: etree._Element) -> str | None:
    return web_address(next((link.get("href") for link in cell.iter("a")), None))


def _text(cell: etree._Element) -> str:
    if not len(cell):
        return _words(cell)
    return text_of(etree.tostring(cell, encoding="unicode", method="html", with_tail=False))


def _words(element: etree._Element) -> str:
    return " ".join("".join(element.itertext()).split())
