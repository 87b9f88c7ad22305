import pytest
from click.testing import CliRunner

from causal_etl.cli.main import cli
from causal_etl.errors import UserError
from causal_etl.sources import load_sources


@pytest.fixture
def declare(home):
    def write(text):
        (home / "sources.toml").write_text(text)
        return home / "sources.toml"

    return write


def test_no_file_means_no_sources(tmp_path):
    assert load_sources(tmp_path / "sources.toml") == {}


def test_paths_are_relative_to_the_file_and_read_options_are_kept(declare, home):
    source = load_sources(declare('[sources.drop]\ntype = "folder"\npath = "in"\nread.day_first = true'))["drop"]
    assert (source.name, source.path, source.read.day_first) == ("drop", home / "in", True)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ('type = "ftp"', "a.type: must be one of folder, s3, feed, edgar"),
        ('type = "folder"\npth = "s3cret"', "a.path: is required; sources.a.pth: no such setting"),
        ('type = "folder"\npath = "."\nread.timezone = "Mars"', "a.read.timezone: 'Mars' is not a time zone"),
        ('type = "folder"\npath = "."\npartition = "%Y/%m"', "a.partition: needs %Y, %m and %d"),
        ('type = "folder"\npath = "."\nlookback_days = 3', "lookback_days needs a partition"),
        ('type = "s3"\nurl = "s3://key:s3cret@bucket"', "a.url: must look like s3://bucket/prefix"),
        ('type = "feed"\nurl = "file:///feed.xml"', "a.url: must be an http or https URL"),
        ('type = "feed"\nurl = "https://desk:s3cret@news.example/"', "keep them in an Airflow connection"),
        ('type = "feed"\nurl = "https://news.example/?key={password}"', "needs a connection"),
        ('type = "edgar"\nuser_agent = "python"', "a.user_agent: the SEC asks for a name and a contact address"),
        ('type = "edgar"\nuser_agent = "A a@example.com\\nX: y"', "a.user_agent: must be one line"),
        ('type = "edgar"\nuser_agent = "A a@example.com"\nrequests_per_second = 11', "less than or equal to 10"),
        ('type = "folder"\n[sources.a]', "Cannot read .* line 3"),
        ("[source.b]", r"under a \[sources.NAME\] heading"),
    ],
)
def test_mistakes_are_named_and_secrets_are_not(declare, settings, message):
    with pytest.raises(UserError, match=message) as raised:
        load_sources(declare(f"[sources.a]\n{settings}"))
    assert "s3cret" not in str(raised.value)


def test_check_tries_every_source_and_says_what_is_wrong(declare, home, site, rss, database_url):
    (home / "odd.csv").write_text("alpha,beta\n1,2\n")
    site.serve("/feed", rss(("1", "Acme profit falls", "https://news.example/1", "Costs rose.")))
    declare(f"""
        sources.gone = {{ type = "feed", url = "{site.url}/gone" }}
        sources.wire = {{ type = "feed", url = "{site.url}/feed" }}
        sources.dump = {{ type = "folder", path = "odd.csv" }}
    """)
    result = CliRunner().invoke(cli, ["sources", "check"])
    gone, wire, dump = result.stdout.splitlines()
    assert result.exit_code == 1
    assert gone == f"failed  gone  {site.url}/gone answered 404 Not Found."
    assert wire == f'ok      wire  Read "Acme profit falls" (2024-01-02) from {site.url}/feed'
    assert dump.startswith("failed  dump") and "column" in dump
    assert CliRunner().invoke(cli, ["sources", "check", "wire"]).exit_code == 0
    assert "but not wyre" in CliRunner().invoke(cli, ["sources", "check", "wyre"]).output
