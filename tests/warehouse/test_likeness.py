from datetime import UTC, datetime, timedelta

import pytest

from causal_etl.warehouse.identity.likeness import Version, is_correction, same_article

NOON = datetime(2024, 3, 5, 12, tzinfo=UTC)
WRAP = (
    "Market wrap\nThe main index closed {} percent higher at {} points as banks led a broad advance across Europe. "
    "Turnover reached {} billion euros, well above the average for the month, while bond yields edged lower and the "
    "single currency held steady against the dollar ahead of inflation figures expected later in the week."
)
NOTICE = "Dividend declaration\n{} said its board declared a quarterly dividend, payable to holders of record."


def version(text, days=0):
    dated = {"published_at": NOON + timedelta(days=days), "published_precision": "time"} if days is not None else {}
    return Version(text=text, **dated)


@pytest.mark.parametrize(
    ("old", "new", "days", "under_a_url", "under_a_row_id"),
    [
        ("Acme fell because orders slowed", "Acme fell 3% because tariffs rose", 0, True, True),
        ("Acme profit fell 50% as costs rose", "Acme profit fell 5% as costs rose", 1, True, False),
        ("Acme profit fell 50% as costs rose", "Acme profit fell 5% as costs rose", 90, False, False),
        ("Acme profit fell as co", "Acme profit fell as costs rose sharply across all regions", 0, True, True),
        ("Acem profit fell as costs rose", "Acme profit fell as costs rose", 0, True, True),
        ("Gold fell because the dollar rose", "Oil fell because the dollar rose", 0, False, False),
        ("Stocks fell because inflation rose", "Stocks fell because yields rose", 1, False, False),
        (NOTICE.format("Harlowe"), NOTICE.format("Tessary"), 0, False, False),
        ("Shares of Acme fell as demand weakened", "Shares of Brill fell as demand weakened", 0, False, False),
        ("US wheat fell because rains came", "US corn fell because rains came", 0, False, False),
        (WRAP.format(0.4, 510, 31), WRAP.format(0.6, 511, 35), 0, True, True),
        (WRAP.format(0.4, 510, 31), WRAP.format(0.6, 513, 35), 1, False, False),
        (WRAP.format(0.4, 510, 31), WRAP.format(0.4, 510, 31) + " Trading resumes on Monday.", 1, True, True),
    ],
)
def test_what_comes_back_under_an_id(old, new, days, under_a_url, under_a_row_id):
    for first, second in ((version(old), version(new, days)), (version(new, days), version(old))):
        assert same_article(first, second, lasting_id=True) == under_a_url
        assert same_article(first, second, lasting_id=False) == under_a_row_id


def test_a_filing_for_another_period_is_another_document():
    text = WRAP.format(1, 2, 3)
    assert not same_article(Version(text=text, period="2023"), Version(text=text + ".", period="2024"), lasting_id=True)


@pytest.mark.parametrize(
    ("new", "corrects"),
    [
        ("Acme sales fell 9% in Europe because demand weakened", True),
        ("Acme sales fell 90% in Europe because supply weakened", True),
        ("Brill sales fell 90% in Europe because demand weakened", False),
        ("Acme costs rose 90% in Europe because demand recovered", False),
    ],
)
def test_a_row_with_no_id_is_corrected_only_by_a_small_edit(new, corrects):
    old = version("Acme sales fell 90% in Europe because demand weakened")
    assert is_correction(old, version(new), in_place=False) == corrects


@pytest.mark.parametrize(
    ("headline", "old", "new", "corrects"),
    [
        ("{} shares rise", "Harlowe", "Marlowe", False),
        ("{} stocks rise", "US", "UK", False),
        ("Harlowe {} rise", "shares", "bonds", False),
        ("Shares Of {} Rise", "Harlowe", "Marlowe", False),
        ("Brokers cut their price targets for {} after a weak quarter", "Harlowe Brands", "Marlowe Foods", False),
        ("Harlowe shares fell {}", "90%", "9%", True),
        ("Harlowe loses $3 {}", "billion", "million", True),
        ("Harlowe shares {} 9%", "fell", "rose", True),
        ("Harlowe {} rise", "shaers", "shares", True),
    ],
)
def test_headlines_that_differ_in_who_or_what_are_two(headline, old, new, corrects):
    first, second = version(headline.format(old)), version(headline.format(new))
    assert is_correction(first, second, in_place=True) == corrects
    for lasting_id in (True, False):
        assert same_article(first, second, lasting_id=lasting_id) == corrects
