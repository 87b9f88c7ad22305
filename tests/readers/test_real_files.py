import csv
import json
import re
from collections import Counter
from statistics import mean

import pytest

from causal_etl.documents import Document, Filing
from causal_etl.readers import read

# Where the manifest's light parsing counts something that is not a document.
COUNTS = {
    "edgar/full_10-Q_apple_2000_plaintext_0000912057-00-023442.txt": 4,  # EX-27 is a table of figures
    "tables/fnspid-aapl.csv": 49,  # one row is a scraper's error code
}


@pytest.fixture(scope="module")
def documents(shared):
    return lambda name: [item for item in read(shared / "inputs" / name) if isinstance(item, Document)]


@pytest.mark.parametrize("folder", ["edgar", "feeds", "html-news", "news-corpus", "pdf", "tables"])
def test_every_file_reads_as_its_manifest_says(shared, documents, folder):
    with (shared / "inputs/MANIFEST.tsv").open() as manifest:
        rows = list(csv.DictReader(manifest, delimiter="\t", quoting=csv.QUOTE_NONE))
    rows = [
        row for row in rows if row["path"].startswith(folder) and not re.search("/index/|ground-truth", row["path"])
    ]
    assert rows
    for row in rows:
        found = documents(row["path"])
        assert len(found) == COUNTS.get(row["path"], int(row["expected_documents"].split()[0])), row["path"]
        text = " ".join(document.text for document in found).replace("\n", " ")
        assert not found or row["expected_phrase_whitespace_collapsed"] in text, row["path"]


def test_news_pages_match_their_ground_truth(shared, documents):
    def f1(found, expected):
        a, b = (Counter(re.findall(r"\w+", text.lower())) for text in (found, expected))
        return 2 * (a & b).total() / (a.total() + b.total())

    truth = json.loads((shared / "inputs/html-news/ground-truth.json").read_text())
    assert mean(f1(documents(f"html-news/{name}")[0].text, page["articleBody"]) for name, page in truth.items()) >= 0.95


def test_an_inline_xbrl_annual_report(documents):
    [document] = documents("edgar/10-K_apple_2024_ixbrl.html")
    assert document.filing == Filing(form="10-K", company="Apple Inc.", cik=320193, period="2024-09-28")
    assert "us-gaap:" not in document.text and "2024 Form 10-K |" not in document.text
    offset = document.text.index("due primarily to lower net sales of iPad Pro")
    section = [section for section in document.sections if section.start <= offset][-1]
    assert (section.name, section.heading) == ("MD&A", "iPad")


@pytest.mark.parametrize(
    ("name", "published"),
    [
        ("edgar/full_8-K_0001213900-25-032135.txt", "2025-04-15T20:30"),
        ("edgar/8-K_buckle_EX-99.1.html", "2024-11-22T00:00"),
        ("html-news/crn-apple.html", "2019-11-20T00:47"),
        ("html-news/fed-fomc-statement.html", "2026-07-29T00:00"),
        ("pdf/amcor-earnings-release.pdf", "2023-08-16T00:00"),
        ("pdf/boj-statement.pdf", "2026-07-31T00:00"),
        ("tables/kaggle-cnbc_headlines.csv", "2020-07-17T23:51"),
    ],
)
def test_dates(documents, name, published):
    assert documents(name)[0].published_at.isoformat().startswith(published)
