import json

import pytest


def rss(*entries):
    body = "".join(f"<item>{entry}</item>" for entry in entries)
    return f'<?xml version="1.0"?><rss version="2.0"><channel><link>https://a.example/</link>{body}</channel></rss>'


def page(head="", body="<p>Revenue rose because prices rose.</p>"):
    menu = '<nav><a href="/">Home</a> <a href="/markets">Markets</a></nav>'
    return f"<html><head>{head}</head><body>{menu}<article>{body}</article><footer>All rights</footer></body></html>"


def test_feed_dates_are_utc_and_an_unreadable_one_is_unknown(items):
    dates = ["Tue, 02 Jan 2024 00:30:00 +0200", "Tue, 02 Jan 2024 21:00:00 EST", "just now"]
    found = items("feed", rss(*(f"<title>Oil rose</title><pubDate>{date}</pubDate>" for date in dates)))
    assert [item.published_at and item.published_at.isoformat() for item in found] == [
        "2024-01-01T22:30:00+00:00",
        "2024-01-03T02:00:00+00:00",
        None,
    ]


def test_of_two_items_with_one_guid_the_later_is_kept_in_either_order(items):
    old, new = (
        f'<guid isPermaLink="false">7</guid><title>{title}</title><pubDate>2024-01-0{day}</pubDate>'
        for title, day in [("The draft", 1), ("The correction", 2)]
    )
    for feed in (rss(old, new), rss(new, old)):
        kept, displaced = items("feed", feed)
        assert (kept.global_id, kept.text) == ("a.example:7", "The correction")
        assert (displaced.reason, displaced.excerpt) == ("duplicate_id", "The draft")


def test_on_a_tie_the_first_is_kept_and_an_exact_repeat_is_no_fault(outcomes):
    oil, gold = (f"<link>https://a.example/1</link><title>{title}</title>" for title in ("Oil rose", "Gold fell"))
    assert outcomes("feed", rss(oil, gold, oil)) == ["Oil rose", "duplicate_id"]


@pytest.mark.parametrize(
    "feed",
    [
        """<feed xmlns="http://www.w3.org/2005/Atom"><entry><title>Oil rose</title><link href="https://a.example/1"/>
        <summary>Short.</summary><content type="html">&lt;p&gt;Supply &lt;b&gt;fell&lt;/b&gt;.&lt;/p&gt;</content>
        </entry></feed>""",
        """<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://purl.org/rss/1.0/">
        <item rdf:about="https://a.example/1"><title>Oil rose</title><link>https://a.example/1</link>
        <description>Supply fell.</description></item></rdf:RDF>""",
        rss("<title>Oil rose</title><link>/1</link><description><![CDATA[<p>Supply&nbsp;fell.</p>]]></description>"),
    ],
)
def test_atom_rdf_and_rss(items, feed):
    assert [(item.url, item.text) for item in items("feed", feed)] == [
        ("https://a.example/1", "Oil rose\nSupply fell.")
    ]


def test_a_cut_off_feed_is_refused_whole(outcomes):
    assert outcomes("feed", rss("<title>Oil rose</title>", "<title>Gold fell</title>")[:-30]) == ["damaged"]


def test_a_feed_cannot_define_entities(outcomes, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("hunter2")
    doctype = f'<!DOCTYPE rss [<!ENTITY a "lol"><!ENTITY b SYSTEM "{secret.as_uri()}">]><rss'
    [text] = outcomes("feed", rss("<title>The price &a; &b;</title>").replace("<rss", doctype))
    assert text.startswith("The price") and "lol" not in text and "hunter2" not in text


@pytest.mark.parametrize("wrap", [str, lambda body: page(body=body)])
def test_inline_tags_do_not_split_words_and_paragraphs_stay_apart(outcomes, wrap):
    html = wrap("<p><b>R</b>evenue rose 5<span>%</span>.</p><p>Costs fell.</p>")
    assert outcomes("a.html", html) == ["Revenue rose 5%.\nCosts fell."]


def test_a_page_gives_its_headline_date_address_and_site(items):
    linked = {"@graph": [{"headline": "Acme rises", "datePublished": "2024-01-02T10:00:00-05:00"}]}
    head = f"""<title>Acme rises | The Paper</title><meta property="og:site_name" content="The Paper">
    <link rel="canonical" href="https://a.example/acme">
    <script type="application/ld+json">{json.dumps(linked)}</script>"""
    body = "<h1>Acme rises</h1><p>Revenue rose because prices rose.</p><p>Read more: Gold falls on rate fears</p>"
    [document] = items("a.html", page(head, body))
    assert document.text == "Acme rises\nRevenue rose because prices rose."
    assert (document.url, document.publisher) == ("https://a.example/acme", "The Paper")
    assert document.published_at.isoformat() == "2024-01-02T15:00:00+00:00"


def test_an_undated_page_stays_undated(items):
    assert items("a.html", page("<title>Acme rises</title>"))[0].published_at is None


def test_an_error_page_is_not_a_document(outcomes):
    assert outcomes("a.html", page("<title>403 Forbidden</title>")) == ["error_page"]


def test_prose_that_opens_like_a_teaser_or_a_credit_is_kept(outcomes):
    prose = ["Related costs: these rose because wages rose.", "Reporting by banks improved because the rules changed."]
    asides = ["Related stories: Gold falls on rate fears", "(Reporting by Ann Lee; Editing by Bo Li)"]
    assert outcomes("a.html", page(body="".join(f"<p>{text}</p>" for text in prose + asides))) == ["\n".join(prose)]
