import json
import re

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


def test_unrelated_items_with_one_guid_are_both_kept(items):
    found = items(
        "feed",
        rss(
            "<guid>7</guid><title>Oil rose after producers agreed deeper output cuts</title>",
            "<guid>7</guid><title>Norvale warns that pump orders slowed during spring</title>",
        ),
    )
    assert len({item.global_id for item in found}) == len({item.id for item in found}) == 2


@pytest.mark.parametrize("extra", ["", "&nbsp;"])
def test_a_bare_ampersand_stays_as_written(outcomes, extra):
    feed = rss(f"<title>S&P 500 and AT&T fall{extra}</title><description>R&D; M&amp;A & <![CDATA[P&L]]></description>")
    assert outcomes("feed", feed) == ["S&P 500 and AT&T fall\nR&D; M&A & P&L"]


def test_a_date_that_cannot_be_read_is_named(unread):
    assert unread("feed", rss("<title>Oil rose</title><pubDate>04/11/2024</pubDate>")) == ["date"]
    assert unread("a.html", page('<meta name="date" content="04/11/2024">')) == ["date"]


@pytest.mark.parametrize(
    ("encoding", "word"), [("iso-8859-15", "€5"), ("windows-1250", "Škoda’s Łódź"), ("shift_jis", "“円”")]
)
@pytest.mark.parametrize("saved_again", [False, True])
def test_a_declared_encoding_is_used(outcomes, encoding, word, saved_again):
    text = f"The sales of {word} fell."
    feed = rss(f"<title>{text}</title>").replace('"1.0"', f'"1.0" encoding="{encoding}"', 1)
    for content in (feed, page(f'<meta charset="{encoding}">', f"<p>{text}</p>")):
        assert outcomes("a", content.encode("utf-8" if saved_again else encoding)) == [text]


INLINE = [
    ("rose to $1.25<sup>1</sup> because", "rose to $1.25 because"),
    ('rose to $310<sup><a href="#n">[2]</a></sup> million as', "rose to $310 million as"),
    ('rose to $310<a href="#fn2">2</a> million as', "rose to $310 million as"),
    ('rose 4%<span style="vertical-align:super">1,2</span>, as', "rose 4%, as"),
    ('rose to $10<span style="position:relative;top:-3.5pt;font-size:6.5pt">2</span> million', "rose to $10 million"),
    ("rose to $310² million as", "rose to $310 million as"),
    ("rose in the 4<sup>th</sup> quarter to 90 m<sup>2</sup> as", "rose in the 4th quarter to 90 m² as"),
    ("rose on the 6<sup>7</sup>/<sub>8</sub>% notes as", "rose on the 6 7/8% notes as"),
    ("rose on the 5<sup>1/4</sup>% and 6⁷⁄₈% notes as", "rose on the 5 1/4% and 6 7/8% notes as"),
    ("rose on the 6<math><mfrac><mn>7</mn><mn>8</mn></mfrac></math>% notes as", "rose on the 6 7/8% notes as"),
    (
        "rose <m:math><m:mn>2</m:mn><m:mfrac><m:mn>1</m:mn><m:mn>4</m:mn></m:mfrac>"
        "<m:annotation>2.25</m:annotation></m:math> points as",
        "rose 2 1/4 points as",
    ),
    ('rose at <a href="/q">Harlowe<span class="down">-1.2%</span></a> as', "rose at Harlowe as"),
    ("rose at <b>Harlowe</b><span><span>HRL</span> <span>+0.45%</span></span> as", "rose at Harlowe as"),
    ("rose on loans at Libor<span>+1.5%</span> as", "rose on loans at Libor+1.5% as"),
    ("rose in Europe <span>+1.5%</span> as", "rose in Europe +1.5% as"),
    ('rose on <time datetime="2024-03-04">Monday</time> as', "rose on Monday as"),
    ('rose <span class="share-price">4%</span> as', "rose 4% as"),
    ('rose <a class="social-share" href="/q">4%</a> as', "rose 4% as"),
    ('rose <span style="vertical-align:top">25</span> percent as', "rose 25 percent as"),
    ("rose <del>90%</del><ins>9%</ins> as", "rose 9% as"),
    ('rose on <a href="/r">a report<span class="sr-only">, external</span></a> as', "rose on a report as"),
    ('rose on a report<span style="clip:rect(0 0 0 0)"> (new window)</span> as', "rose on a report as"),
]


@pytest.mark.parametrize(("html", "words"), INLINE)
def test_words_stay_as_written_in_a_page_a_filing_and_a_record(items, html, words):
    sentence = f"Adjusted earnings {html} the costs fell."
    saved = {
        "page.html": page(body=f"<p>{sentence}</p>"),
        "filing.htm": f"<html><ix:header></ix:header><p>{sentence}</p></html>",
        "record.json": json.dumps({"body": sentence}),
    }
    for name, content in saved.items():
        [document] = items(name, content)
        assert (document.text, document.published_at) == (f"Adjusted earnings {words} the costs fell.", None), name


@pytest.mark.parametrize("tag", ["article", 'div class="post"', "none"])
def test_a_page_of_several_articles_gives_each(items, tag):
    posts = (
        f'<{tag}><h2><a href="https://a.example/{day}">{title}</a></h2><time datetime="2024-01-0{day}"></time>'
        f"<p>{title} because the dollar moved.</p></{tag.split()[0]}>"
        for day, title in enumerate(["Oil rose", "Gold fell"], start=1)
    )
    found = items("a.html", f"<html><body><h1>The blog</h1>{re.sub('</?none>', '', ''.join(posts))}</body></html>")
    assert [(item.text, item.published_at.day, item.url) for item in found] == [
        ("Oil rose\nOil rose because the dollar moved.", 1, "https://a.example/1"),
        ("Gold fell\nGold fell because the dollar moved.", 2, "https://a.example/2"),
    ]


def test_an_article_with_teasers_below_it_is_one_document(items):
    teaser = "<article><h3>Gold falls</h3><p>Gold fell because the dollar rose.</p></article>"
    body = "<h1>Acme rises</h1><p>Revenue rose because prices rose, the company said.</p></article><article>"
    [document] = items("a.html", page(body=body + teaser * 2))
    assert document.title == "Acme rises"


@pytest.mark.parametrize("root", ["story", "article"])
def test_markup_of_an_unknown_kind_is_no_page(outcomes, root):
    content = f"<{root}><headline>Oil rose</headline><sent>2024-01-02</sent><body><p>Supply fell.</p></body></{root}>"
    assert outcomes("a.xml", content) == ["unsupported_format"]
