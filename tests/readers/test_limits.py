import bz2
import gzip
import io
import json
import lzma
import subprocess
import sys
import tracemalloc
import zipfile

import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.documents import Document
from causal_etl.readers import limits, read
from causal_etl.readers.tables import json_records

LINES = b'{"id": 1, "title": "The price rose"}\n{"id": 2, "title": "The price fell"}\n'
OPENINGS = [
    b'{"title": "The end", "date": ',
    b"title,date\nThe end,",
    b"<rss><channel><item><title>",
    b"<html><body><a>",
    b"<html><ix:header>",
    b"<SEC-DOCUMENT>\n<DOCUMENT>\n<TYPE>8-K\n<TEXT>\n",
    b"%PDF-1.4\n",
    b"PAR1",
    b"PK\x03\x04",
    b"\x1f\x8b\x08",
    b"",
]
ENDINGS = [b"", b"}", b"</title></item></channel></rss>", b"\n</TEXT>\n"]
JSON = st.recursive(
    st.none() | st.floats() | st.integers() | st.text(max_size=8) | st.just("The price rose"),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(
            st.sampled_from(["title", "text", "date", "url", "id", "tickers", "data", "source", "0"]), inner
        )
    ),
    max_leaves=10,
)


def zipped(members):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return saved.getvalue()


@pytest.mark.parametrize("compress", [gzip.compress, bz2.compress, lzma.compress])
def test_a_compressed_file_is_read_whole_or_not_at_all(outcomes, compress):
    assert outcomes("a.jsonl.gz", compress(LINES)) == ["The price rose", "The price fell"]
    assert outcomes("a.jsonl.gz", compress(LINES * 1000)[:-6]) == ["damaged"]


def test_the_members_of_a_zip_keep_their_ids_apart(items):
    found = items("a.zip", zipped({"a.jsonl": LINES, "b.jsonl": LINES, "__MACOSX/._a.jsonl": b"\0"}))
    assert [item.id for item in found] == ["a.jsonl/1", "a.jsonl/2", "b.jsonl/1", "b.jsonl/2"]


def test_no_archive_is_passed_over_in_silence(outcomes):
    assert outcomes("a.zip", zipped({"../data/a.jsonl": LINES})) == ["The price rose", "The price fell"]
    assert outcomes("a.zip", zipped({".cache/a.jsonl": LINES})) == ["empty"]


def test_filler_and_nesting_are_refused(outcomes, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", limits.MB)
    filler = b" " * 8 * limits.MB
    assert outcomes("a.gz", gzip.compress(filler)) == ["too_large"]
    assert outcomes("a.xlsx", zipped({"[Content_Types].xml": "", "xl/sharedStrings.xml": filler})) == ["too_large"]
    assert outcomes("a.gz", gzip.compress(gzip.compress(gzip.compress(LINES)))) == ["too_deep"]
    assert outcomes("a.json", "[" * 100_000) == outcomes("a.json", "[" * 200 + "]" * 200) == ["too_deep"]


def test_an_oversized_record_costs_only_itself(outcomes, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 1000)
    content = json.dumps({"text": "word " * 1000}).encode() + b"\n" + LINES
    assert outcomes("a.jsonl", content) == ["too_large", "The price rose", "The price fell"]


@pytest.mark.parametrize(
    ("content", "reason"),
    [(b" \n", "empty"), (b"\x89PNG" + bytes(500), "unsupported_format"), (b"<urlset></urlset>", "not_a_feed")],
)
def test_what_is_not_a_document_says_what_it_is(outcomes, content, reason):
    assert outcomes("download", content) == [reason]


def assert_storable(found):
    for item in found:
        assert getattr(item, "reason", None) != "reader_error", item.detail
        fields = (
            (item.id, item.text, item.title, item.url) if isinstance(item, Document) else (item.detail, item.excerpt)
        )
        assert b"\0" not in "".join(filter(None, (*fields, item.publisher))).encode()


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.sampled_from(OPENINGS), st.binary(max_size=60) | st.text().map(str.encode), st.sampled_from(ENDINGS))
def test_no_bytes_make_a_reader_raise(items, opening, middle, ending):
    assert_storable(items("a", opening + middle + ending))


@settings(derandomize=True, max_examples=100, deadline=None)
@given(JSON)
def test_no_shape_of_json_makes_a_reader_raise(items, value):
    assert_storable(items("a.json", json.dumps(value)))


@pytest.mark.parametrize("row", ['{{"url": "https://a.example/{}", "text": "{}"}}\n', "https://a.example/{},{}\n"])
def test_memory_does_not_grow_with_a_dump(tmp_path, row):
    def peak(count):
        path = tmp_path / "dump"
        rows = "".join(row.format(number, "The price rose" + "e" * 8000) for number in range(count))
        path.write_text(rows if rows[0] == "{" else f"url,text\n{rows}")
        tracemalloc.start()
        try:
            assert sum(isinstance(item, Document) for item in read(path)) == count
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    small = peak(150)
    assert peak(600) < small + limits.MB


def test_json_lines_loads_no_other_format_s_library(tmp_path):
    (tmp_path / "a.jsonl").write_bytes(LINES)
    script = (
        "import sys, pathlib, causal_etl.readers as r; list(r.read(pathlib.Path(sys.argv[1]))); print(*sys.modules)"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.jsonl"], text=True).split()
    assert "causal_etl.readers.tables.json_records" in loaded
    assert not {"trafilatura", "feedparser", "pypdfium2", "pyarrow", "openpyxl", "lxml", "numpy", "ijson"} & set(loaded)


def test_an_oversized_row_is_refused_and_never_cut(outcomes, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 1000)
    assert outcomes("a.csv", f"id,text\n7,{'word ' * 1000}\n8,The price rose\n") == ["too_large", "The price rose"]
    quoted = '"' + "The price rose and rose.\n" * 100 + '"'
    assert outcomes("a.csv", f"text\nThe price fell\n{quoted}\n") == ["The price fell", "too_large"]


def test_streamed_json_limits_each_record_and_not_each_page(outcomes, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 100_000)
    monkeypatch.setattr(json_records, "_PARSED_WHOLE", 0)
    titles = [f"The price rose {number} times. " * 100 + "So." for number in range(100)]
    assert outcomes("a.json", json.dumps([{"articles": [{"title": title} for title in titles]}])) == titles
    assert outcomes("a.json", '[{"text": "' + "word " * 200_000) == ["too_large"]  # before its missing end is seen


def test_a_cell_far_below_a_sheet_s_last_row_is_refused(outcomes):
    book, saved = openpyxl.Workbook(), io.BytesIO()
    book.active["A1"], book.active["A7"] = "title", "The price rose"
    book.save(saved)
    with zipfile.ZipFile(saved) as archive:
        parts = {name: archive.read(name).replace(b'row r="7"', b'row r="2000000000"') for name in archive.namelist()}
    assert outcomes("a.xlsx", zipped(parts)) == ["too_large"]
