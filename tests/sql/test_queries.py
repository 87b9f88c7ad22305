"""The questions in sql/queries, asked as an analyst."""

from dataclasses import asdict
from functools import partial

from sqlalchemy import text

import causal_models
from causal_etl import settings
from causal_etl.enrich.entities.company_files import read_company_file
from causal_etl.enrich.entities.company_store import replace_list
from causal_etl.readers import read

QUERIES = settings.bundled("sql") / "queries"
APPLE = {"tickers": ["AAPL"], "published_at": "2018-10-20 12:00Z"}
FILING = {"form": "10-K", "period": "2018-09-29", "published_at": "2019-01-03 20:00Z"}
CHINA = "China's growth slowed because of the trade war."
RISKS = [{"start": 0, "name": "Risk factors", "heading": None}]

# Each query's columns to look at, and its whole answer.
ANSWERS = {
    "top_drivers": (("driver", "stories"), [("demand", 3), ("currency", 1), ("geopolitics", 1), ("results", 1)]),
    "new_drivers": (("novel_topics",), [(["guidance cut"],), (["tariffs"],), (["winter weather"],)]),
    "rising_topics": (("topic",), [("guidance cut",), ("weather",), ("freight costs",), ("tariffs",)]),
    "who_blames_tariffs": (("ticker", "quote"), [("AAPL", "Costs rose on new tariffs."), (None, CHINA)]),
    "knock_on_effects": (("path", "polarity"), [(["topic:trade war", "country:CN", "company:CAT"], "bad")]),
    "industry_margins": (("topic", "said_of"), [("freight costs", ["Harlowe Stores"])]),
    "why_gold_fell": (("topic", "stories"), [("strong dollar", 1)]),
    "risk_factors": (("risk", "stories"), [("drought", 1), ("tariffs", 1)]),
    "currency_and_margin": (("answer", "role"), [("hurt", "offsets")]),
    "biggest_share_moves": (("change_percent", "cause"), [(9, "a profit warning")]),
    "outlook": (("cause",), [("tariffs to come",)]),
    "known_at_the_time": (("cause",), [("a profit warning",), ("new tariffs",), ("rain",), ("snow",), ("hail",)]),
}


def ask(warehouse, name):
    with warehouse.engine.begin() as connection:
        connection.execute(text("SET LOCAL ROLE causal_analyst"))
        query = (QUERIES / f"{name}.sql").read_text()
        return connection.exec_driver_sql(query, execution_options={"no_parameters": True}).all()


def test_each_query_answers_its_question(warehouse):
    add = partial(warehouse.add, published_at="2018-03-05 12:00Z")
    for day, weather in (("05-01", "hail"), ("06-01", "snow"), ("10-02", "rain")):
        add("{Sales fell} on [" + weather + "].", tickers=["AAPL"], published_at=f"2018-{day} 12:00Z")
    add("{Costs rose} on [new tariffs].", **APPLE, metric="cost", direction="up", drivers=["geopolitics"])
    add("{Sales will fall} on [tariffs to come].", **APPLE, modality="forecast")
    add("{Sales rose} on [tariffs].", tickers=["STEEL"], direction="up")
    later = APPLE | {"published_at": "2018-10-25 12:00Z"}
    add("{Shares fell 9% on Thursday} after [a profit warning].", **later, metric="share_price", drivers=["results"])
    add("{Gold fell 2%} on [a firm dollar].", metric="market_price")
    add("{Gold rose} on [war].", metric="market_price", direction="up")
    add("{Silver fell} on [a slide in gold].", metric="market_price")
    add("{China's growth slowed} because of [the trade war].", metric="economy")
    add("{Caterpillar's sales fell} on [a slowdown in China].")
    apple = FILING | {"cik": 320193, "tickers": ["AAPL"], "sic": 3571}
    offset = {"metric": "margin", "direction": "up", "role": "offsets", "drivers": ["currency"]}
    add("{Margin rose}, offset by [the euro].", **apple, **offset)
    add("[A drought] could hurt {sales}.", **apple, sections=RISKS, modality="hypothetical", drivers=["supply"])
    add(
        "{Margin fell} on [freight costs].",
        **FILING,
        company="Harlowe Stores",
        sic=5311,
        metric="margin",
        drivers=["costs"],
    )

    assert {path.stem for path in QUERIES.glob("*.sql")} == set(ANSWERS)
    for name, (columns, answer) in ANSWERS.items():
        assert [tuple(getattr(row, column) for column in columns) for row in ask(warehouse, name)] == answer, name


def test_apples_annual_report_says_that_currency_hurt_its_margin(warehouse, shared):
    edgar = shared / "inputs" / "edgar"
    warehouse.call(replace_list, *read_company_file(edgar / "index" / "company_tickers.json"))
    (report,) = read(edgar / "10-K_apple_2024_ixbrl.html")
    passage = "\n".join(line for line in report.text.split("\n") if "gross margin" in line.lower())
    document = warehouse.load(passage, form=report.filing.form, cik=report.filing.cik)
    warehouse.store(document, map(asdict, causal_models.load("fast").extract([passage])[0]))
    answers = ask(warehouse, "currency_and_margin")
    assert {row.answer for row in answers if "margin" in row.effect} == {"hurt"}
    assert any(row.role == "offsets" and "weakness in foreign currencies" in row.cause for row in answers)
