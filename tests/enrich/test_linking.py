import re
from datetime import UTC, datetime
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_etl.documents import Filing
from causal_etl.enrich.entities.companies import Company, CompanyList, shipped_companies
from causal_etl.enrich.entities.linker import Linker
from causal_etl.enrich.entities.lookup import find_entity
from causal_etl.enrich.entities.things import things
from causal_etl.enrich.entities.vocabulary import table
from causal_models.spans import Span

LISTED = CompanyList(sec=[
    Company("ACMX", 1, "ACME INC /DE/"), Company("ACMX-B", 1, "ACME INC /DE/"),
    Company("HRLW", 2, "Harlowe Brands, Inc."), Company("TSY", 3, "TESSARY MOTOR CO"), Company("VRN", 6, "VARNEKS INC"),
])  # fmt: skip


def link(marked, metric="revenue", year=None, companies=LISTED, **document):
    """The links of the {effect}, whose cause is the rest of the text."""
    text = re.sub("[{}]", "", marked)
    effect = Span(marked.index("{"), marked.index("}") - 1)
    linker = Linker(text, published_at=year and datetime(year, 7, 1, tzinfo=UTC), companies=companies, **document)
    return linker.link(Span(effect.end, len(text)), effect, metric)


def subject(*args, **options):
    found = link(*args, **options).subject
    return found and found.id.removeprefix("company:")


def named(text):
    return [entity.id for entity in Linker(text).entities(Span(0, len(text)))]


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("{Acme Inc. (NYSE: ACMX) fell 3.5%} after J.P. Morgan & Co. cut its forecast.", "ACMX"),
        ("{Shares of Acme ( ACMX.N ) fell} on weak sales.", "ACMX"),
        ("{Acme’s (ACMX) sales fell} on rain.", "ACMX"),
        ("{Acme (NYSE: ACMX.B) fell} on weak sales.", "ACMX"),
        ("{Harlowe Brands fell} after Acme Inc cut prices.", "HRLW"),
        ("{Tessary Shares Sink} On Weak Outlook", "TSY"),
        ("{Target's margin fell} on theft.", "TGT"),
        ("{Varnek's cuts its outlook} on rain.", "VRN"),
        ("{A 5% fall in sales at Germany's Lufthansa} came from strikes.", "LHAG.DE"),
        ("{iPhone sales fell} on rain.", "AAPL"),
        ("{Analysts expect Boeing's profit to fall} on strikes.", "BA"),
        ("Harlowe Brands Inc is in trouble.\nAcme Inc is not.\nRain hurt {Harlowe's sales}.", "HRLW"),
        ("{Brenmark cut its stake in Acme Inc} on weak sales.", None),
        ("{Acme Inc slid 3%, while Harlowe Brands fell 2%} on rain.", None),
        ("{Acme Inc and Harlowe Brands Inc fell} on tariffs.", None),
        ("{Acme suppliers fell} after Acme Inc cut orders.", None),
        ("{Target prices were cut} because of rain.", None),
        ("{Regulators probe Boeing} over rain.", None),
        ("{McDonald's dropping Heinz} after rain.", "MCD"),
        ("{Tom Ford left} because of rain.", None),
        ("{The Automated Clearing Market (ACMX) slowed} on holidays.", None),
    ],
)
def test_the_subject_is_the_company_that_the_effect_is_about(marked, expected):
    assert subject(marked) == expected


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("Acme Inc said on Monday that {revenue fell 3%} because of rain.", "ACMX"),
        ("Acme Inc warns\nIt lags Harlowe Brands Inc in Asia.\n{Gross margin fell} on rain.", "ACMX"),
        ("Stocks drift\nTessary Motor Co reported on Monday. {Its shares fell} on the news.", "TSY"),
        ("Germany's Acme Inc cut its outlook, driving {its shares lower} on Monday.", "ACMX"),
        ("A hard winter\nAcme Inc. (NASDAQ: ACMX) said {subscription revenue fell} on rain.", "ACMX"),
        ("Acme Inc warns\nHarlowe Brands Inc said {profit would fall} on rain.", "HRLW"),
        ("Acme Inc warns\nGoldman Sachs said {profit would fall} on rain.", "ACMX"),
        ("Acme Inc warns\nRain sent {shares down 9 percent} in May.", "ACMX"),
        ("Acme Inc warns\nRain meant {there was a fall in sales} in May.", "ACMX"),
        ("Acme Inc warns\n{Sales in China fell} on rain.", "ACMX"),
        ("Intel wins an order from Walmart\nWalmart gave no price. {The chipmaker's sales rose} on it.", "INTC"),
        ('Acme Inc warns\n"{We cut prices} because of rain," Chief Executive Ada Brenmark said.', "ACMX"),
        ('Acme Inc warns\n"{We cut our estimates} because of rain," said Ada Brenmark, an analyst.', None),
        ("Weak orders forced Acme Inc to {close its plant} in May.", "ACMX"),
        ("Acme Inc warns\nRain made {it harder to sell coats} in May.", None),
        ("Acme Inc warns\nRain hurt {sales of rival marques} in May.", None),
        ("Acme Inc warns\nA new chief helped {Brenmark reverse its losses} in May.", None),
        ("Acme Inc warns\nRain has dented {demand for coats} in May.", None),
        ("Acme Inc warns\nAcme said rain had dented {demand for coats} in May.", "ACMX"),
        ("Acme Inc warns\nRain fed {fears that the company will default} in May.", "ACMX"),
        ("Acme Inc warns\nRain put {the trade group under pressure} in May.", None),
        ("Acme Inc warns\nAcme's new coat is thin, so {it tears} in rain.", None),
        ("Acme Inc profit falls\nRain has dented {demand for coats} in May.", "ACMX"),
        ("Acme Inc warns\nRain helped {Acme's coats and Wellingtons} in May.", "ACMX"),
        ("Acme Inc warns\nRain hurt {the companies' sales} in May.", None),
        ("Acme Inc warns\nRain hurt {the company's suppliers} in May.", None),
        ("Acme Inc warns\nRain made {it harder for Acme to sell coats} in May.", "ACMX"),
        ("Acme Inc warns\nAcme said rain had punched {a hole in its finances}.", "ACMX"),
        ("Acme Inc warns\nHurt by Harlowe Brands Inc, {the company cut its outlook} in May.", "ACMX"),
        ("Acme Inc warns\nAcme this year added shifts, helping {it produce more coats} in May.", "ACMX"),
        ("Acme Inc warns\nAcme left, and Harlowe Brands Inc closed stores, cutting {its sales} in May.", "HRLW"),
        ("Acme Inc lists\nA partner sits on the board. {The group will get a stake} for that.", None),
        ("Acme Inc warns\n{Former Acme chief Ada Brenmark resigned} over rain.", None),
        ("Acme Inc warns\nResearch firm Brenmark Inc said {sales fell} on rain.", "ACMX"),
        ("Acme Inc warns\nMany retailers grew, though rain hurt {revenue} in May.", "sector:retail"),
        ("Acme Inc rises\nHarlowe Brands Inc bought into Acme, doubling {the firm's value} in May.", "ACMX"),
        ("Football pays\nIt is a hit, according to data from Acme Inc. {Revenue rose} on new games.", None),
        ("Nvidia Corp warns\nRain hurt {demand for NVIDIA chips} in May.", "NVDA"),
        ("Acme Inc warns\n{Industry sales fell} on rain.", None),
        ("Acme Inc warns\nBrenmark said {its sales fell} on rain.", "brenmark"),
        ("Acme Inc warns\n{Brenmark's sales fell} on rain.", "brenmark"),
        ("Acme Inc warns\nAcme said rain gave it {an edge over rivals} in May.", "ACMX"),
        ("Acme Inc warns\nIt rained. {That is a coup for Acme}, as it sells coats.", "ACMX"),
        ("Acme Inc warns\nRain hurt {many of the company's suppliers} in May.", None),
        ("Acme Inc warns\n{An ex-Acme banker was jailed} over fraud.", None),
        ("Acme Inc warns\nIt trails Harlowe Brands Inc, {whose sales rose} on rain.", "HRLW"),
        ("Acme Inc warns\nThe company, whose {profit} was hurt by rain, gave no date.", "ACMX"),
        ("Acme Inc halts\nAcme stopped after Harlowe Brands Inc said {it would buy less} over rain.", "HRLW"),
        ("Coats sell\nAcme Inc, a supplier to Boeing and Airbus, on Friday reported {a profit} on rain.", "ACMX"),
        ("Bright Aero gains\nBright AeroWorks Inc ( BAW.N ) grew.\nIt was wet.\nRain lifted {revenue}.", "BAW"),
        ("Nasdaq gains\nNasdaq OMX Group ( NDAQ.O ) grew.\n{Nasdaq's costs fell} on rain.", "NDAQ"),
        ("Acme Inc warns\nAcme cut its outlook and {delayed some openings} because of rain.", "ACMX"),
        ("Acme Inc warns\nRain added to {doubts about Acme's strategy} in May.", "ACMX"),
        ("Acme Inc warns\nIt was wet. Leaky coats led to {a $5 million fine} in May.", "ACMX"),
        ('Acme Inc warns\n"Rain leaves {us well placed}," Chief Executive Ada Brenmark said.', "ACMX"),
    ],
)
def test_pronouns_descriptions_and_bare_accounts_are_resolved_from_the_article(marked, expected):
    assert subject(marked) == expected


@pytest.mark.parametrize(
    ("marked", "metric", "expected"),
    [
        ("Acme Inc warns\n{U.S. stocks fell} on the news.", "share_price", "index:stocks"),
        ("{The Dow fell} on the news.", "share_price", "index:dow"),
        ("Dow slips\n{The Dow fell} as Dow Chemical Co ( DOW.N ) warned.", "share_price", "index:dow"),
        ("{U.S. regulators opened a probe} over fires. The NHTSA gave no date.", "action", "institution:nhtsa"),
        ("{U.S. regulators opened a probe} over fires. The Fed met.", "action", "country:US"),
        ("U.S. talks fail\nA quarrel forced {a 16-day government shutdown} in May.", "action", "country:US"),
        ("Japan waits\n{The world's third-largest economy will grow} on demand.", "economy", "country:JP"),
        ("Funds wait\nThey watch Treasury yields, which {have risen} on bets.", "rates", "rate:us_treasuries"),
        ("Acme Inc profit falls\nIt was wet. Rain forced {a halt to night shifts} in May.", "action", "ACMX"),
        ("Banks wait\nThe U.S. is calm. U.S. rules and U.S. courts are. Fear hurt {activity}.", "economy", None),
        ("India delays a bill\nDear oil has raised {fuel subsidies} this year.", "cost", "country:IN"),
        ("Japan raises a tax\n{Prime Minister Brenmark delayed a vote} over it.", "action", "country:JP"),
        ("Japan raises a tax\nIt fears that {the rise may hit the economy} as sales fall.", "tax", "country:JP"),
        ("U.S. exchanges offer a plan\nGlitches have shaken {investor confidence} this year.", "economy", None),
        ("{Japan's Nikkei rose 1%} on the news.", "share_price", "index:nikkei"),
        ("{Japanese shares rose} on the news.", "share_price", "index:stocks_jp"),
        ("{A rally in the price of gold} came from fear.", "market_price", "commodity:gold"),
        ("Copper slips\nSmelters are idle. {Prices fell} on weak demand.", "market_price", "commodity:copper"),
        ("{The dollar rose against the yen} on the data.", "market_price", "currency:USD"),
        ("{The Chilean peso fell} on the data.", "market_price", "currency:CLP"),
        ("{Investors dumped the euro} on the data.", "market_price", "currency:EUR"),
        ("{Italian bond yields rose} on the vote.", "rates", "rate:it_bonds"),
        ("{U.S. 10-year Treasury yields rose} on the data.", "rates", "rate:us_treasuries"),
        ("{German exports fell} on weak demand.", "economy", "country:DE"),
        ("Brazil slows\n{Inflation rose} on food prices.", "economy", "country:BR"),
        ("Brazil slows\n{Global growth fell} on tariffs.", "economy", None),
        ("{India's central bank raised rates} on inflation.", "rates", "institution:rbi"),
        ("The ECB met on Thursday. {The central bank cut rates} on weak prices.", "rates", "institution:ecb"),
        ("Gold slips as China slows\n{Growth fell} on tariffs.", "economy", None),
        ("Beige Book\nBuilders were busy. {Some firms raised pay} on shortages.", "action", "sector:construction"),
        ("Beige Book\nIt rained. {Some firms raised pay} on shortages.", "action", "country:US"),
        ("Brazil slows\nRain hurt {consumer sentiment} in May.", "other", "country:BR"),
        ("Rain hurt {Mexico's position as a hub} in May.", "other", "country:MX"),
        ("Rain cut {output in the Gulf of Mexico} in May.", "economy", None),
        ("Oil slips\nIt heads for {a weekly decline} on weak demand.", "market_price", "commodity:oil"),
        ("Treasuries fell, lifting {the 10-year yield} in May.", "rates", "rate:us_treasuries"),
        ("Rain made {the stock the S&P 500's worst} in May.", "share_price", None),
        ("Acme Inc profit falls\n{The decline} came from rain.", "other", "ACMX"),
        ("Acme Inc builds\nThe plant will bring {jobs to the city} in May.", "economy", None),
        ("{Chinese markets slid} on rain.", "share_price", "index:stocks_cn"),
        ("Factories slow: Acme Inc\n{Sales fell} on rain.", "revenue", None),
        ("Wall Street splits Acme\nAcme Inc will split. Acme is old.\n{Sales fell} on rain.", "revenue", "ACMX"),
        ("Sukuk sell well\nThe plan helped {the market} in May.", "share_price", None),
        ("Hype lifted {story stocks} in May.", "share_price", None),
        ("{Retailers cut prices} on weak demand.", "action", "sector:retail"),
    ],
)
def test_other_things_are_subjects_too(marked, metric, expected):
    assert subject(marked, metric) == expected


@pytest.mark.parametrize(
    ("marked", "metric"),
    [
        ("A crash spilled {crude oil into a marsh} in May.", "other"),
        ("Bad loans caused {the euro debt crisis} in May.", "cash_debt"),
        ("Old models stalled {the German brand's momentum} in May.", "other"),
        ("{Europe's largest economy grew} on exports.", "economy"),
        ("{Japan's trading houses cut back} on weak returns.", "action"),
        ("Crypto booms\nA shortage lifted {prices for graphics cards} in May.", "market_price"),
        ("Mortgage rates climb\nA shortage lifted {prices} in May.", "market_price"),
        ("India's economy slows\nThe law raised {storage costs} in May.", "cost"),
        ("Acme Inc cheers\nThe truce lifted {carmaker shares across the globe} in May.", "share_price"),
        ("Acme Inc lists\nProtests clouded {the market's outlook} in May.", "share_price"),
        ("Demand would support {output matching Acme Inc's} in May.", "volume"),
        ("{Senators slam Acme Inc} for its absence.", "other"),
        ("Games lifted {Acme Inc's consoles and Harlowe Brands' toys} in May.", "volume"),
        ("Ten games\nAcme Inc showed one. {It is being compared to a classic} for its looks.", "other"),
        ("Brazil slows\nTariffs hurt {growth in Asia} in May.", "economy"),
        ("Brazil slows\nTariffs hurt {the region's recovery} in May.", "economy"),
        ("Acme Inc wins\n{Wall Street has warmed to it} on rain.", "share_price"),
        ("Acme Inc fails\nA judge approved the plan, allowing {it to be sent to creditors} in May.", "action"),
        ("Judge rules against Acme Inc\nIt rained. {The move} came after a trial.", "action"),
        ("Valley titan Ada Brenmark spoke. {Brenmark attracts attention} with her wealth.", "other"),
        ("Gold fell. A firm dollar made {the metal more expensive for buyers abroad} in May.", "market_price"),
        ("A weak dollar makes {oil cheaper in other currencies} at once.", "market_price"),
    ],
)
def test_what_is_named_in_passing_is_no_subject(marked, metric):
    assert subject(marked, metric) is None


@pytest.mark.parametrize(
    ("marked", "metric", "expected"),
    [
        ("{Acme Inc said on Monday it would pay U.S., British and Dutch regulators} over a scam.", "action", "ACMX"),
        ("Acme Inc shuts a mill\nThe change will allow {it to close two ovens} in May.", "action", "ACMX"),
        ("Acme Inc slips\nThe news sent {shares sliding more than 8 percent} in May.", "share_price", "ACMX"),
        ("Acme Inc gains\nOrders kept {Europe's largest carmaker on course} in May.", "volume", "ACMX"),
        ("Acme Inc balked, raising {speculation it wanted to buy a rival} in May.", "other", "ACMX"),
        ("{The move by Acme Inc to drop the jack was foolish} given its buds.", "other", "ACMX"),
        ("Acme Inc slips\nUnlike Tessary Motor Co and Harlowe Brands, {its profit fell} on rain.", "profit", "ACMX"),
        ("Acme Inc warns\nAs Bloomberg reported, {the company cut jobs} on rain.", "action", "ACMX"),
        ("Acme Inc fell. {Acme Commercial Anvils said it would cut jobs} on rain.", "action", "ACMX"),
        ("Japan slows\nAbenomics <ID:L4N0IX0BD> ages. {Exports fell} on rain.", "economy", "country:JP"),
        ("Orders lift {China HSBC flash PMI to a high} in May.", "economy", "country:CN"),
        ("{The IT firm Acme Inc settled} over visas.", "action", "ACMX"),
        ("{The deal will cost Acme Inc $9 billion} after tax.", "tax", "ACMX"),
        ("A loss could mean {the end of Acme Inc's push into cars} in May.", "action", "ACMX"),
        ("{The performance of Gucci} is due to rain.", "other", "PRTP.PA"),
        ("Rain makes {it unlikely the Fed will move} in May.", "action", "institution:fed"),
        ("Japanese stocks slide\nFunds closed, weighing on {stocks} in May.", "share_price", "index:stocks_jp"),
        ("Acme Inc shuts a mill\nIt rained. {The move} came after losses.", "action", "ACMX"),
        ("{Stocks in Asia were mixed} on the news.", "share_price", "index:stocks_asia"),
        ("{The Nasdaq .IXIC} was held back by rain.", "share_price", "index:nasdaq"),
        ("Treasuries fell as interest rates rose, lifting {yields} in May.", "rates", "rate:us_treasuries"),
        ("{Interest rates on Treasuries rose} on the news.", "rates", "rate:us_treasuries"),
        ("{The single currency bloc grew} on exports.", "economy", "country:EU"),
        ("Oil slips\nThe deal led to {the worst price decline in a decade} in May.", "market_price", "commodity:oil"),
    ],
)
def test_the_subject_is_found_past_what_stands_beside_it(marked, metric, expected):
    assert subject(marked, metric) == expected


@pytest.mark.parametrize(
    ("text", "ids"),
    [
        ("Profit was 5 billion yen, or 30 yen a share, and 2 million euros.", []),
        ("A weak yen helped exports to China.", ["currency:JPY", "country:CN"]),
        ("Cash Is The Rally's Best Ally\n" + "Rain fell. " * 60, []),
        ("The euro zone grew.", ["country:EU"]),
        ("Crude stocks rose at Marathon Oil.", ["commodity:oil", "company:MRO"]),
        ("The Wall Street Journal wrote of a U.S.-based firm in New Mexico.", []),
        ("The People's Bank of China met Bank of America.", ["institution:pboc", "company:BAC"]),
        ("Boeing fell as its plants closed.", ["company:BA"]),
    ],
)
def test_a_span_has_the_entities_that_it_speaks_of(text, ids):
    assert named(text) == ids


@pytest.mark.parametrize(
    ("name", "year", "id_", "cik"),
    [
        ("Facebook Inc ( FB.O )", 2013, "META", 1326801),
        ("Meta", 2024, "META", 1326801),
        ("Google", 2013, "GOOGL", None),
        ("Google", 2019, "GOOGL", 1652044),
        ("Barclays Plc ( BARC.L )", 2013, "BCS", 312069),
        ("Barclays (NYSE: BCS)", 2019, "BCS", 312069),
        ("Dow Chemical Co ( DOW.N )", 2013, "dow_chemical", None),
        ("Dow Inc ( DOW.N )", 2021, "DOW", 1751788),
        ("Sprint Corp ( S.N )", 2013, "sprint", None),
        ("Chubb Corp ( CB.N )", 2013, "CB", None),  # that CIK was then ACE's
        ("Actuant Corp", 2013, "EPAC", 6955),
        ("Merck KGaA", 2019, "MRCG.DE", None),
        ("Merck", 2019, "MRK", 310158),
    ],
)
def test_a_company_has_one_id_across_names_listings_and_years_and_no_successors_cik(name, year, id_, cik):
    links = link("{" + name + " said sales fell} on rain.", year=year, companies=None)
    assert (links.subject.id, links.cik) == (f"company:{id_}", cik)


@pytest.mark.parametrize(
    ("name", "kept"),
    [
        ("Quillon Corp (NASDAQ: QLN)", ("company:QLN", "QLN", "Quillon Corp")),
        ("Quillon (QLN)", ("company:QLN", "QLN", "Quillon")),
        ("Quillon Inc <QLN.N>", ("company:QLN", "QLN", "Quillon Inc")),
        ("Quillon Inc. (QLN -3.21%)", ("company:QLN", "QLN", "Quillon Inc")),
        ("Quillon ( QLN.L )", ("company:QLN.L", "QLN.L", "Quillon")),
        ("Quillon (TSX: ACMX)", ("company:TSX:ACMX", "TSX:ACMX", "Quillon")),
        ("Quillon Corp ( ACMX.N )", ("company:quillon", "ACMX", "Quillon Corp")),  # an earlier holder of the ticker
        ("Quillon Steel AG", ("company:quillon_steel", None, "Quillon Steel AG")),
        ("Shares of Quillon", ("company:quillon", None, "Quillon")),
    ],
)
def test_names_and_codes_outside_the_lists_are_kept_and_get_no_cik(name, kept):
    found, _, _, cik = link("{" + name + " fell} on weak sales.")
    assert (found.id, found.ticker, found.name, cik) == (*kept, None)


def test_a_vendors_ticker_counts_only_when_it_stands_alone_and_the_effect_is_a_companys():
    assert link("{Revenue fell} on rain.", tickers=["ACMX"]).cik == 1
    assert subject("{Revenue fell} on rain.", tickers=["ACMX", "HRLW"]) is None
    assert subject("{Oil prices fell} on supply.", "market_price", tickers=["ACMX"]) == "commodity:oil"
    assert subject("{Tessary's revenue fell} on rain.", tickers=["ACMX"]) == "TSY"


@pytest.mark.parametrize(("tagged", "cik"), [("ACMX.N", 1), ("ACMX.US", 1), ("ACMX.L", None), ("LSE:ACMX", None)])
def test_a_vendors_foreign_ticker_is_not_the_us_company(tagged, cik):
    assert link("{Sales fell} on rain.", tickers=[tagged]).cik == cik


def test_a_filing_belongs_to_its_filer_listed_or_not():
    listed = link("{Sales fell} on rain.", filing=Filing(cik=2, company="HARLOWE", sic=2000)).subject
    assert listed[2:] == ("Harlowe Brands, Inc.", "HRLW", 2, 2000, "sector:food")
    other = link("{Sales fell} on rain.", filing=Filing(cik=9, company="ACME INC"), tickers=["OLD"]).subject
    assert (other.ticker, other.cik, other.name) == ("OLD", 9, "ACME INC")
    assert subject("{Oil prices fell} on rain.", "market_price", filing=Filing(cik=2)) == "commodity:oil"


def test_a_predecessors_filing_has_the_same_id_and_its_own_cik():
    links = link("{Sales fell} on rain.", year=2013, filing=Filing(cik=1288776, company="Google Inc."))
    assert (links.subject.id, links.cik) == ("company:GOOGL", 1288776)


def test_a_users_entries_come_first_and_are_completed_from_the_lists():
    companies = CompanyList([
        Company(name="Boeing", sic=1234), Company("FB", 1326801, "The Social Network"), Company("TGT", name="Target"),
        Company("TGT", name="Bullseye Stores"), Company("QLN", name="Tesla"),
    ])  # fmt: skip
    assert companies.named("Boeing")[:6] == ("company:BA", "company", "Boeing", "BA", 12927, 1234)
    assert companies.named("Facebook")[:4] == ("company:META", "company", "The Social Network", "FB")
    assert subject("{Bullseye Stores fell} on rain.", companies=companies) == "TGT"
    assert subject("{Tesla fell} on rain.", companies=companies) == "QLN"


def test_a_newer_list_keeps_the_id_and_gives_old_news_no_successors_cik():
    companies = CompanyList(sec=[Company("BA", 9_000_000, "Boeing Holdings")])
    old, new = (link("{Boeing fell} on rain.", year=year, companies=companies) for year in (2019, 2027))
    assert (old.subject.id, old.cik, new.subject.id, new.cik) == ("company:BA", None, "company:BA", 9_000_000)


@pytest.mark.parametrize(
    ("query", "id_"),
    [
        ("gold", "commodity:gold"), ("yen", "currency:JPY"), ("JPY", "currency:JPY"), ("china", "country:CN"),
        ("the Fed", "institution:fed"), ("s&p 500", "index:sp500"), ("retail", "sector:retail"),
        ("google", "company:GOOGL"), ("FB", "company:META"), ("BARC.L", "company:BCS"), ("aapl", "company:AAPL"),
        ("Macys", "company:M"), ("DOW", "company:DOW"), ("company:FB", "company:META"), ("320193", "company:AAPL"),
        ("no such thing", None), (" ", None),
    ],
)  # fmt: skip
def test_an_entity_is_found_by_id_ticker_or_plain_name(query, id_):
    found = find_entity(query)
    assert (found and found.id) == id_


def test_every_known_name_leads_to_its_own_company_and_every_sector_exists():
    companies = shipped_companies()
    for key, _, name, _, _, year, _, names, brands in table("known-companies.csv"):
        for alias in filter(None, f"{name};{names};{brands}".split(";")):
            assert companies.named(alias, f"{year or 2026}-06-01").id == f"company:{key}", alias
    ciks = [row[3] for row in table("known-companies.csv") if row[3]]
    assert len(ciks) == len(set(ciks))
    assert {f"sector:{sector}" for _, sector in table("sectors.csv") if sector} <= things().by_id.keys()


WORDS = """Acme Inc Apple's Macy's The the its it We said sales fell of and & , . \n ( ) (NYSE: ACMX) U.S. yen 5 China
central bank shares company's " - 's Group plc to which İ ß ™ A. /DE/ Co"""


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(WORDS.split(" ")), min_size=1, max_size=25).map(" ".join), st.data())
def test_any_spans_of_any_text_can_be_linked(text, data):
    start, middle, end = sorted(data.draw(st.lists(st.integers(0, len(text)), min_size=3, max_size=3)))
    linker = Linker(text)
    links = linker.link(
        Span(start, middle), Span(middle, end), data.draw(st.sampled_from(["revenue", "economy", None]))
    )
    assert links.subject is None or links.subject in links.effect_entities
    spans = [mention.span for mention in linker.mentions(Span(0, len(text)))]
    assert all(one.end <= other.start for one, other in pairwise(spans))


def test_a_name_in_capitals_that_stands_for_a_ticker_is_that_company():
    assert link("{Sales fell} on weak demand.", tickers=["VARNEKS"]).subject.ticker == "VRN"
