"""xls, HTML tables, and dumps packed with Zstandard."""

from datetime import UTC, datetime
from io import BytesIO

import pytest
import xlwt

from causal_etl.readers import limits
from causal_etl.readers.archives import zstd

FIRST, SECOND = "Norvale slides as orders slow", "Harlowe gains on cheap steel"


def xls():
    book, saved = xlwt.Workbook(), BytesIO()
    news, drafts = book.add_sheet("News"), book.add_sheet("Drafts")
    drafts.visibility = 1
    drafts.write(0, 0, SECOND)
    for column, name in enumerate(["id", "date", "time", "headline"]):
        news.write(1, column, name)
    news.write(2, 0, 17)
    news.write(2, 1, 45293, xlwt.easyxf(num_format_str="dd/mm/yyyy"))
    news.write(2, 2, 0.4375, xlwt.easyxf(num_format_str="hh:mm"))
    news.write(2, 3, FIRST)
    book.save(saved)
    return saved.getvalue()


def test_xls_rows_keep_their_ids_and_dates(items, unread):
    [row] = items("a.xls", xls())
    assert (row.id, row.text, row.published_at) == ("17", FIRST, datetime(2024, 1, 2, 10, 30, tzinfo=UTC))
    assert unread("a.xls", xls()) == ["sheet Drafts"]


def test_other_old_office_files_say_what_to_do(outcomes, capsys):
    word = xls().replace("Workbook".encode("utf-16-le"), "Document".encode("utf-16-le"))
    assert outcomes("a.doc", word) == ["unsupported_format"]
    assert outcomes("a.xls", xls()[:1500]) == ["damaged"]
    assert not capsys.readouterr().out


TABLE = f"""<table><thead><tr><th colspan=2>News export</th></tr><tr><th>Date</th><th>Headline</th></tr></thead>
<tr><td rowspan=2>2024-01-02</td><td><a href="https://a.example/1">{FIRST}</a><sup>1</sup></td></tr>
<tr><td>Harlowe gains on\n cheap&nbsp;steel</td></tr></table>"""


@pytest.mark.parametrize(("name", "html"), [("a.xls", TABLE), ("a.html", f"<html><h1>News</h1>{TABLE}</html>")])
def test_an_html_table_gives_a_document_for_each_row(items, name, html):
    assert [(each.text, each.url, f"{each.published_at:%F}") for each in items(name, html)] == [
        (FIRST, "https://a.example/1", "2024-01-02"),
        (SECOND, None, "2024-01-02"),
    ]


def test_an_article_with_a_table_in_it_is_one_page(items):
    prose = "<p>Norvale said that its sales fell in the quarter because orders for its pumps slowed.</p>" * 2
    assert len(items("a.html", f"<html><body><h1>Norvale</h1>{prose}{TABLE}</body></html>")) == 1


def test_a_page_with_labels_down_its_side_is_one_page(items):
    rows = [("Headline", FIRST), ("Date", "2 January 2024"), ("Body", "Sales fell because orders slowed.")]
    html = "".join(f"<tr><th>{label}</th><td>{value}</td></tr>" for label, value in rows)
    assert len(items("a.html", f"<html><table>{html}</table></html>")) == 1


def test_a_cut_html_table_is_refused(outcomes):
    assert outcomes("a.xls", TABLE[:-25]) == ["damaged"]


def test_zstandard_is_unpacked_whole_and_within_the_limit(outcomes, monkeypatch):
    frames = zstd.compress(f"headline\n{FIRST}\n".encode()) + zstd.compress(f"{SECOND}\n".encode())
    skipped = b"\x50\x2a\x4d\x18\x04\x00\x00\x00" + bytes(4)
    assert outcomes("a.csv.zst", frames) == outcomes("a.csv.zst", skipped + frames) == [FIRST, SECOND]
    assert outcomes("a.csv.zst", frames[:-5]) == ["damaged"]
    monkeypatch.setattr(limits, "TEXT_BYTES", limits.MB)
    assert outcomes("a.zst", zstd.compress(b"a" * 3 * limits.MB)) == ["too_large"]
