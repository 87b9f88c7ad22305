"""Files of several articles load apart, and one article with subheads does not."""

import pytest

ONE, ONE_BODY = "Norvale slides as orders slow", "Norvale sales fell 4% because orders slowed in the second half."
TWO, TWO_BODY = "Harlowe gains on cheaper steel", "Harlowe shares rose 8% because steel prices fell, analysts said."
THREE = "Gold falls on a firm dollar"
MAIL = "From: a@wire.example\nSubject: {0}\nMessage-ID: <{2}@wire.example>\nMIME-Version: 1.0\n\n{1}\n\n"
NEXIS = "The Ledger\n\nJanuary {2}, 2024\n\n{0}\n\nLENGTH: 9 words\n\n{1}\n\nLOAD-DATE: January 9, 2024\n\n"
UNDATED = {
    "bare.txt": "{0}\n\n{1}\n\n",
    "banners.txt": "=== Article {2} ===\n{0}\n{1}\n\n",
    "tail.txt": "==> {2}.txt <==\n{0}\n{1}\n\n",
    "ends.txt": "{0}\n\n{1}\n\n(END)\n\n",
    "underlined.txt": "{0}\n=========\n{1}\n\n",
    "bylines.txt": "{0}\nBy Ann Vale\n\n{1}\n\n",
    "headings.html": "<h1>{0}</h1><p>{1}</p>",
    "links.html": '<div class="story"><h2><a href="/{2}">{0}</a></h2><p>{1}</p></div>',
    "joined.eml": MAIL,
    "bare.mbox": f"From a@wire.example\n{MAIL}",
}
DATED = {
    "above.txt": "2024-01-0{2}\n{0}\n{1}\n\n",
    "source.txt": "{0}\nThe Ledger, {2} January 2024\n\n{1}\n\n",
    "years.txt": "{0}\nJanuary {2}, 20{3}\n\n{1}\n\n",
    "joined.md": "---\ntitle: {0}\ndate: 2024-01-0{2}\n---\n{1}\n\n",
    "nexis.txt": NEXIS,
    "counted.txt": f"{{2}} of 1,204 DOCUMENTS\n\n{NEXIS}",
    "leads.txt": "{0}\n\nWirely, {2} January 2024, 312 words, (English)\n{1}\nDocument WIRE00002024010{2}\n\n",
}


def both(layout):
    return layout.format(ONE, ONE_BODY, 2, 24) + layout.format(TWO, TWO_BODY, 3, 21)


@pytest.mark.parametrize("name", UNDATED | DATED)
def test_each_article_has_its_own_headline_text_and_day(items, name):
    found = items(name, both((UNDATED | DATED)[name]))
    assert [(each.title, each.text.split("\n")[-1]) for each in found] == [(ONE, ONE_BODY), (TWO, TWO_BODY)]
    assert [each.published_at and each.published_at.day for each in found] == ([2, 3] if name in DATED else [None] * 2)


@pytest.mark.parametrize(
    "rest",
    [
        "Why the orders have slowed\n\nOrders slowed because Norvale raised its prices in the spring.",
        "ENDS\n\nNotes to editors\n\nThe company makes pumps for mines and for water works.",
    ],
)
def test_an_article_with_parts_stays_whole(outcomes, rest):
    assert len(outcomes("a.txt", f"{ONE}\n\n{ONE_BODY}\n\n{rest}")) == 1


def test_a_table_in_rtf_gives_its_rows(items):
    rows = both(r"\trowd 2024-01-0{2}\cell {0}\cell {1}\cell\row")
    found = items("a.rtf", r"{\rtf1\trowd Date\cell Title\cell Text\cell\row" + rows + "}")
    assert [(each.text, each.published_at.day) for each in found] == [
        (f"{ONE}\n{ONE_BODY}", 2),
        (f"{TWO}\n{TWO_BODY}", 3),
    ]


@pytest.mark.parametrize("layout", ["{} (2024-01-0{})\n", "{1} January 2024\n{0}\n", "{}\nJanuary {}, 2024\n"])
def test_each_headline_has_its_day(items, layout):
    expected = [(ONE, 2), (TWO, 3), (THREE, 4)]
    found = items("a.txt", "".join(layout.format(*each) for each in expected))
    assert [(each.text, each.published_at.day) for each in found] == expected


@pytest.mark.parametrize("layout", ["2024-01-0{2} {1}\n", 'NRV,"{1}"\n'])
def test_rows_of_sentences_stay_apart(outcomes, layout):
    assert outcomes("a.txt", both(layout)) == [ONE_BODY, TWO_BODY]


def test_an_archives_dashed_head_gives_the_time_and_the_address(items):
    head = f"-- {ONE}\n-- By Ann Vale\n-- Tue Jan 2, 2024 4:05pm EST\n-- http://wire.example/1\n"
    [story] = items("a.txt", f"{head}\n{ONE_BODY}")
    assert (story.text, story.published_at.hour, story.url) == (f"{ONE}\n{ONE_BODY}", 21, "http://wire.example/1")


@pytest.mark.parametrize(
    "layout",
    [
        "TY  - NEWS\nTI  - {0}\nAB  - {1}\nER  -\n",
        "- title: {0}\n  body: {1}\n",
        "INSERT INTO news VALUES ('{0}', '{1}');\n",
        "{{'title': '{0}', 'text': '{1}'}}\n",
        "{0}\n312 Wörter\n{2} Januar 2024\n\n{1}\n\nDokument WIRE00002024010{2}\n",
    ],
)
def test_a_notation_that_is_not_read_is_refused(outcomes, layout):
    assert outcomes("a.txt", both(layout)) == ["unsupported_format"]
