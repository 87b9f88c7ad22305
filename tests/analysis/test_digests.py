"""Looking names up, watch lists, and what a digest holds."""

from datetime import UTC, date, datetime, timedelta

import pytest

from causal_etl.analysis import digests, watch_lists
from causal_etl.analysis.delivery import deliver
from causal_etl.analysis.digest_formats import render
from causal_etl.analysis.suggestions import describe, resolve, suggest
from causal_etl.errors import NonRetryableError, UserError

SHARES = {"metric": "share_price"}


def test_a_name_is_found_however_it_is_typed(warehouse):
    for name in ("Walt Disney Co", "Macy's Inc", "Facebook Inc", "Quillon Labs (NYSE: QLNX)"):
        warehouse.add(f"{{{name} shares fell}} on [tariffs on crude oil].", **SHARES)
    meant = {
        "Disney": "company:DIS", "Macys": "company:M", "facebook": "company:META", "crude": "commodity:oil",
        "QLNX": "company:QLNX", "quillon": "company:QLNX", "Tariff": "topic:tariffs", "topic:Tariff": "topic:tariffs",
    }  # fmt: skip
    assert {typed: warehouse.call(resolve, typed).id for typed in meant} == meant
    meant |= {"disn": "company:DIS", "Dinsey": "company:DIS", "tarifs": "topic:tariffs"}
    meant |= dict.fromkeys(("faceb", "Facebok", "instagr"), "company:META")
    assert {typed: warehouse.call(suggest, typed)[0].id for typed in meant} == meant
    for typed in ("", "%", "\\", "(", "\0", "x" * 10_000):
        assert warehouse.call(suggest, typed) == []
    with pytest.raises(UserError, match="Did you mean company:QLNX"):
        warehouse.call(resolve, "Quilon")
    assert warehouse.call(resolve, "shutdown").id == "topic:government shutdown"
    unseen = ["company:BA", "topic:zorbs"]
    assert [warehouse.call(resolve, typed).id for typed in ("Boeing", "topic:Zorbs")] == [unseen[0], "topic:zorb"]
    assert [one.ticker or one.name for one in warehouse.call(describe, unseen).values()] == ["BA", "zorbs"]


def test_watch_lists_are_kept_and_bad_input_changes_nothing(warehouse):
    with warehouse.engine.begin() as connection:
        mine, other = (watch_lists.create(connection, name) for name in (" Metals ", "Other"))
        for typed in ("gold", "tariffs", "bullion", "silver"):
            watch_lists.add_member(connection, mine, typed)
        watch_lists.remove_member(connection, mine, "commodity:silver")
        watch_lists.set_recipients(connection, mine, ["desk@example.com", " "])
        for function, *arguments in (
            (watch_lists.create, "metals"),
            (watch_lists.create, " "),
            (watch_lists.rename, mine, "OTHER"),
            (watch_lists.rename, 99, "New"),
            (watch_lists.add_member, mine, "no such thing"),
            (watch_lists.set_recipients, mine, ["desk@example.com\nBcc: more@example.com"]),
        ):
            with pytest.raises(UserError):
                function(connection, *arguments)
        watch_lists.delete(connection, other)
    expected = (mine, "Metals", ("commodity:gold", "topic:tariffs"), ("desk@example.com",))
    assert warehouse.call(watch_lists.all_lists) == [expected]


def test_a_digest_has_each_story_once_by_member_with_new_causes_first(warehouse, monkeypatch):
    warehouse.add("{Boeing shares sank} on [tariffs].", **SHARES, published_at="2024-02-01 12:00Z")
    warehouse.add("{Boeing shares fell} on [a drought].", **SHARES, url="javascript:alert(1)")
    twice = "{Boeing shares slid} on [tariffs].\n{Boeing shares dipped} on [the tariffs]."
    warehouse.add(twice, **SHARES, published_at="2024-03-05 23:00Z", url="https://example.com/a?b&c")
    warehouse.add("{Sales fell} on [tariffs].")
    warehouse.add("{Boeing shares will fall} on [a recession].", **SHARES, modality="forecast")
    asked = (["company:BA", "commodity:gold", "topic:tariffs"], date(2024, 3, 5), date(2024, 3, 5))
    digest = warehouse.call(digests.compile_digest, *asked)
    assert [(part.member.id, [(item.effect, item.new_topics) for item in part.items]) for part in digest.sections] == [
        ("company:BA", [("Boeing shares fell", ["drought"]), ("Boeing shares slid", [])]),
        ("topic:tariffs", [("Sales fell", [])]),
    ]
    page = render(digest, "Mine", "html")
    assert page.count("also covers tariffs") == render(digest, "Mine", "text").count("also covers tariffs") == 1
    assert 'href="https://example.com/a?b&amp;c"' in page and "javascript" not in page
    by_topic = render(warehouse.call(digests.compile_digest, ["topic:tariffs"]), "Mine", "text")
    assert "\nTariffs\n=======\n" in by_topic and "Boeing, share price down: tariffs" in by_topic
    monkeypatch.setattr(digests, "MOST_IN_A_SECTION", 1)
    assert "And 1 more." in render(warehouse.call(digests.compile_digest, *asked), "Mine", "text")


@pytest.mark.parametrize(
    ("first", "precision"), [("03-07 22:00", "time"), ("03-07 00:00", "day")], ids=["after the close", "only a day"]
)
def test_a_cause_that_was_given_yesterday_is_not_new_today(warehouse, first, precision):
    dated = {"published_at": f"2024-{first}Z", "published_precision": precision}
    warehouse.add("{Boeing shares sank} on [tariffs].", **SHARES, **dated)
    warehouse.add("{Boeing shares fell} on [tariffs].", **SHARES, published_at="2024-03-08 12:00Z")
    digest = warehouse.call(digests.compile_digest, ["company:BA"])
    assert [(item.effect, item.new_topics) for item in digest.items] == [
        ("Boeing shares sank", ["tariffs"]),
        ("Boeing shares fell", []),
    ]


class Desk:
    """Someone who watches Boeing."""

    def __init__(self, warehouse):
        self.warehouse, self.id = warehouse, warehouse.call(watch_lists.save, "Desk", ["company:BA"])

    def arrive(self, marked, identity=None, **columns):
        return self.warehouse.add(marked, identity, **SHARES, at=datetime.now(UTC), **columns)

    def run(self, run_id, failure=None):
        """The causes in each digest that the run sends."""
        sent = []

        def send(watch_list, digest):
            if failure:
                raise failure
            sent.append([item.cause for item in digest.items])

        deliver(self.warehouse.engine, self.id, run_id, send)
        return sent


def test_each_story_is_sent_once_however_late_or_often_it_comes(warehouse, report):
    desk = Desk(warehouse)
    story = report.replace("[", "").replace("]", "") + "\n{Boeing shares fell} on [tariffs]."
    old = warehouse.add("{Boeing shares sank} on [old news].", **SHARES)
    assert desk.run("empty") == []
    desk.arrive(story, "a")
    assert desk.run("first") == [["tariffs"]]
    desk.arrive("{Boeing shares slid} on [a drought].", published_at="2019-01-01 12:00Z")
    assert desk.run("first") == []
    desk.arrive(story, "earlier copy", published_at="2024-03-05 11:00Z")
    desk.arrive(story + "\n{Boeing shares dipped} on [rain].", "a", first_seen_at="2024-06-02Z")
    warehouse.activate("second")
    warehouse.extract(old, "{Boeing shares sank} on old [news].", "second", at=datetime.now(UTC), **SHARES)
    assert desk.run("second") == [["a drought"]]
    assert desk.run("third") == []


def test_an_archive_does_not_crowd_out_the_days_news(warehouse, monkeypatch):
    monkeypatch.setattr(digests, "MOST_IN_A_SECTION", 2)
    desk = Desk(warehouse)
    warehouse.add("{Boeing shares sank} on [tariffs].", **SHARES, published_at=datetime.now(UTC) - timedelta(days=9))
    desk.arrive("{Boeing shares fell} on [tariffs].", published_at=datetime.now(UTC) - timedelta(hours=1))
    for year, cause in ((2013, "a recession"), (2014, "a drought")):
        desk.arrive(f"{{Boeing shares slid}} on [{cause}].", published_at=f"{year}-05-01 12:00Z")
    assert desk.run("first") == [["a drought", "tariffs"]]


def test_a_refused_digest_is_tried_again_and_one_in_doubt_waits_for_the_next(warehouse):
    desk = Desk(warehouse)
    desk.arrive("{Boeing shares fell} on [tariffs].")
    with pytest.raises(ConnectionError):
        desk.run("first", ConnectionError())
    with pytest.raises(SystemExit):
        desk.run("first", SystemExit())
    with pytest.raises(NonRetryableError, match="may or may not have gone"):
        desk.run("first")
    assert desk.run("second") == [["tariffs"]]
