from datetime import UTC, datetime, timedelta

import pytest

from causal_etl.enrich.stories.copies import Article, are_copies, bands
from causal_etl.enrich.stories.repeats import Said, find_repeats

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)


def match(first, second, apart=timedelta(hours=1)):
    ours, theirs = Article(first, NOON), Article(second, NOON + apart)
    assert are_copies(ours, theirs) == are_copies(theirs, ours)
    return bool(bands(ours) & bands(theirs)) and are_copies(ours, theirs)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Harlowe Brands cuts its outlook", "UPDATE 2-Kettle Maker Warns On 2024"),
        ("Harlowe Brands said", "NEW YORK, March 5 (Reuters) - Harlowe Brands said"),
        ("8%", "8 percent"),
        ("on Tuesday", "on Monday"),
        ("the hardest that the trade had seen", "the toughest the industry had seen"),
        ("for decades.", "for decades.\nShares closed at $31.20. (Reporting by the London desk)"),
        ("Rivals have fared little better, and several have put off plans to build new plants or to hire staff.", ""),
    ],
)
def test_a_lightly_edited_copy_is_a_copy(report, old, new):
    assert match(report, report.replace(old, new))


@pytest.mark.parametrize(("old", "new"), [("Harlowe", "Tessary"), ("Brands", "Foods"), ("8%", "3%"), ("4.2", "4.9")])
def test_one_template_with_another_company_or_figure_is_not(report, old, new):
    assert not match(report, report.replace(old, new), timedelta(days=1))


@pytest.mark.parametrize(
    "headline", ["Harlowe Brands cuts its outlook", "UPDATE 2-Harlowe shares slide on weak outlook"]
)
def test_a_wires_update_is_a_copy_though_its_figures_moved_and_it_grew(report, headline):
    body = report.partition("\n")[2].replace("8%", "9%").replace("4.2", "4.1")
    added = "Suppliers in three countries said that orders for the autumn had been halved with no warning at all."
    assert match(report, "\n".join([headline, body, added]), timedelta(minutes=20))


def test_notices_under_one_headline_that_name_other_companies_are_not_updates(report):
    notice = "Statement on trading this quarter\n" + report.partition("\n")[2]
    assert not match(notice, notice.replace("Harlowe", "Tessary"), timedelta(minutes=20))


def test_one_page_from_two_sources_is_a_copy_however_much_of_it_each_gives(report):
    teaser, midnight = report[:80], NOON.replace(hour=0)
    whole = Article(report, NOON + timedelta(hours=10), url="wire.example/1")
    assert are_copies(whole, Article(teaser, midnight, by_day=True, url="wire.example/1"))
    assert not are_copies(whole, Article(teaser, midnight, by_day=True, url="wire.example/2"))
    assert not are_copies(whole, Article(teaser, midnight + timedelta(days=1), by_day=True, url="wire.example/1"))


def test_an_edited_text_a_quarter_later_is_news_but_the_same_text_is_not(report):
    assert not match(report, report.replace("spring", "summer"), timedelta(days=90))
    assert match(report, report, timedelta(days=90))


def test_headlines_must_have_the_same_words_on_the_same_day():
    headline = "Gold falls on firm dollar as traders await the jobs report"
    assert match(headline, headline.title() + ".")
    assert not match(headline, headline.replace("falls", "rises"))
    assert not match(headline, headline, timedelta(days=1))


def test_a_similar_statement_that_only_one_copy_makes_is_no_repeat():
    def said(id_, copy, effect):
        return Said(id_, copy, "weak demand", effect, "down", None)

    europe, asia = "net sales in Europe fell", "net sales in Asia fell"
    assert find_repeats([said(1, 1, europe), said(2, 2, asia), said(3, 2, europe)]) == {3: 1}
    assert find_repeats([said(1, 1, europe + " 3%"), said(2, 2, europe + " 4%")]) == {}
