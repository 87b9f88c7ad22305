import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.enrich.clauses import own_clause
from causal_etl.enrich.figures import read_figures


def read(effect):
    return read_figures(own_clause(effect))


def plain(amount):
    return amount and (float(amount.value), amount.unit, float(amount.scale))


@pytest.mark.parametrize(
    ("effect", "change", "level"),
    [
        ("Revenue fell 8% to $4.2 billion", (8, "percent", 1), (4.2, "USD", 1e9)),
        ("Gross margin fell 120 basis points", (120, "basis_points", 1), None),
        ("Margin narrowed by 35bps to 41.5 per cent", (35, "basis_points", 1), (41.5, "percent", 1)),
        ("Margin rose 1.5 percentage points", (1.5, "percentage_points", 1), None),
        ("Net sales increased $12.3 million, or 4%, to $320 million", (12.3, "USD", 1e6), (320, "USD", 1e6)),
        ("a 12 percent drop in third-quarter profit", (12, "percent", 1), None),
        ("a 25-basis-point cut", (25, "basis_points", 1), None),
        ("an increase in costs of about €30m", (30, "EUR", 1e6), None),
        ("Profit rose to 2 billion pounds ($3.1 billion)", None, (2, "GBP", 1e9)),
        ("Copper output rose to 2 billion pounds", None, (2, None, 1e9)),
        ("a net loss of £1,250 million", None, (1250, "GBP", 1e6)),
        ("Profit rose to 3.1 billion euros from 2.4 billion euros", None, (3.1, "EUR", 1e9)),
        ("The tax rate went from 21% to 24%", None, (24, "percent", 1)),
        ("Brent fell 45 cents to $108.20 a barrel", (45, "USD", 0.01), (108.2, "USD", 1)),
        ("The S&P 500 lost 23.3 points, or 1.3 percent, to 1,747.15", (23.3, "points", 1), (1747.15, None, 1)),
        ("Shares were down more than five percent at C$12", (5, "percent", 1), (12, "CAD", 1)),
        ("Profit jumped 20% to Rs 1,23,456 crore", (20, "percent", 1), (123456, "INR", 1e7)),
        ("Deliveries rose 5% to 1.2 million units", (5, "percent", 1), (1.2, None, 1e6)),
        ("Sales were $5 million compared with $7 million", None, (5, "USD", 1e6)),
        ("Costs increased by $40 million to $100 million", (40, "USD", 1e6), (100, "USD", 1e6)),
        ("The decline in shipments was only 1 percent", (1, "percent", 1), None),
        ("a $7.8 million to $15.6 million decrease in value", None, None),
        ("Sales will grow 3% to 5%", None, None),
        ("Sales will fall 3-5%", None, None),
        ("a charge of $5 to $6 million", None, None),
        ("Costs will rise by between 2% and 4%", None, None),
        ("Gold fell to a 3-month low in 2019", None, None),
        ("Sales rose in the 13 weeks to 28 September", None, None),
        ("Boeing cut 737 output", None, None),
        ("Shares of 3M fell", None, None),
        ("Sales of Windows 10 rose in Q3 2024", None, None),
        # The effect's own clause
        ("Acme, which has gained 17 percent this year, slid as much as 5 percent", (5, "percent", 1), None),
        ("Acme, up 30% since May, fell 2%", (2, "percent", 1), None),
        ("After rising 4% on Monday, the shares fell 1%", (1, "percent", 1), None),
        ("shares of Acme, which makes anvils, down 6%", (6, "percent", 1), None),
        ("retail sales, which fell 0.3 percent in May", (0.3, "percent", 1), None),
        ("The index got a lift from Acme, which rose 3%", None, None),
        ("Gold was steady while silver lost 2%", None, None),
        ("Sales were flat and profit rose 5%", None, None),
        ("The shares reversed course and closed 3% lower", (3, "percent", 1), None),
        ("Profit fell, compared with a 4% rise a year ago", None, None),
        ("The stock fell, underperforming a 2% gain in the index", None, None),
        ("Acme fell 4% before the bell to $20", (4, "percent", 1), (20, "USD", 1)),
        ("Analysts forecast that orders would fall 2%", (2, "percent", 1), None),
        # Levels, shares and ranges
        ("Spending, which makes up 60 percent of the economy", None, None),
        ("The forecast was cut to 3.6 percent from 4.0", None, (3.6, "percent", 1)),
        ("Growth slowed to 7.5 percent", None, (7.5, "percent", 1)),
        ("The economy grew at a 2.8 percent annual rate", (2.8, "percent", 1), None),
        ("Rents climbed 6 percent to 10 percent", None, None),
        ("Acme raised $2 billion", None, None),
        ("The unit lost $30 million", None, None),
        ("Acme sold a 20% stake", None, None),
        ("Prices are 30% below their peak", None, None),
        ("The stock lost 40% of its value", (40, "percent", 1), None),
        ("Acme raised prices 5%", (5, "percent", 1), None),
        ("Profit fell by a fifth", (20, "percent", 1), None),
        # The world's ways of writing
        ("Net sales rose to SEK 1 234 million (1 100)", None, (1234, "SEK", 1e6)),
        ("Costs rose by EUR 1.234,5", (1234.5, "EUR", 1), None),
        ("Sales fell 3,5 % to EUR 1.234 million", (3.5, "percent", 1), (1234, "EUR", 1e6)),
        ("Sales fell 3.5% to EUR 1.234 million", (3.5, "percent", 1), (1.234, "EUR", 1e6)),
        ("Debt fell to CHF 1'250.5 million", None, (1250.5, "CHF", 1e6)),
        (
            "The rate was raised by 1/4 percentage point to 5-1/4 percent",
            (0.25, "percentage_points", 1),
            (5.25, "percent", 1),
        ),
        ("The rate was cut by half a percentage point to 4¾%", (0.5, "percentage_points", 1), (4.75, "percent", 1)),
        ("Profit rose by 12 MSEK to MSEK 412", (12, "SEK", 1e6), (412, "SEK", 1e6)),
        ("Orders amounted to TEUR 950", None, (950, "EUR", 1e3)),
        ("Revenue rose to 3 trillion won", None, (3, "KRW", 1e12)),
    ],
)
def test_changes_and_levels(effect, change, level):
    figures = read(effect)
    assert (plain(figures.change), plain(figures.level)) == (change, level)


def test_a_percentage_that_restates_the_change_is_kept():
    assert read("Sales rose $5 million (8%)").change_percent == 8


@settings(derandomize=True, max_examples=200)
@given(
    st.lists(
        st.sampled_from(
            [
                *"$%-.,059٣İſ ",
                " to ",
                "rose ",
                "m",
                "bn",
                "ten",
                " cents",
                "by ",
                "1/4",
                "½",
                "msek ",
                ", which ",
                "(",
                " and ",
            ]
        )
    ).map("".join)
)
def test_any_text_gives_unsigned_figures_or_none(effect):
    figures = read(effect)
    assert all(amount.value >= 0 for amount in (figures.change, figures.level) if amount)
