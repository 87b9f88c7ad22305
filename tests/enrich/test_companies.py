import json

import pytest
from click.testing import CliRunner

from causal_etl.cli.companies import companies
from causal_etl.enrich.entities.company_files import read_company_file
from causal_etl.errors import UserError

LINKS = "SELECT ticker, cik, sic FROM causal.cause_effects ORDER BY cause"


def test_loading_a_list_links_what_is_there_and_what_comes_later(warehouse, tmp_path):
    sec, own = tmp_path / "company_tickers.json", tmp_path / "own.csv"
    sec.write_text(json.dumps({"0": {"cik_str": 2, "ticker": "HRL", "title": "HARLOWE BRANDS INC"}}))
    own.write_text('\ufeffName,Ticker,SIC\n"Quillon, Ltd",qln,3674\n')
    warehouse.add("{Harlowe Brands fell} on [a warning].")
    assert warehouse.run(LINKS) == [(None, None, None)]
    for path in (sec, own, sec):
        result = CliRunner().invoke(companies, [str(path)])
        assert result.exit_code == 0, result.output
    warehouse.add("{Quillon shares fell} on [weak orders].")
    assert warehouse.run(LINKS) == [("HRL", 2, None), ("QLN", None, 3674)]
    assert warehouse.column("SELECT ticker FROM causal.driver_trends ORDER BY 1") == ["HRL", "QLN"]
    warehouse.load("An annual report.", form="10-K", cik=2, sic=3630)
    assert warehouse.run(LINKS)[0] == ("HRL", 2, 3630)


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "lists no companies"),
        (b'{"0": ', "Cannot read"),
        (b'{"0": 5}', "entry 1"),
        (b"\xff\xfe", "Cannot read"),
        (b"ticker\nACM\n", "entry 1: name"),
        (b"name,cik\nAcme,1\nHarlowe,two\n", "entry 2: cik"),
        (b"name,ticker\nAcme, Inc,ACM\n", "more fields than the header"),
    ],
)
def test_a_bad_list_is_refused_with_its_reason(tmp_path, content, reason):
    (tmp_path / "list").write_bytes(content)
    with pytest.raises(UserError, match=reason):
        read_company_file(tmp_path / "list")
