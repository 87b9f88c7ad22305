import pytest

from tests.readers.test_wire_items import g2, newsml_1

SHOWN = ["orders slowed"]
CANCELLED = g2("", version=3, meta='<pubStatus qcode="stat:canceled"/>')  # at noon
CANCELLED_1 = (
    newsml_1("")
    .replace("T1000", "T1200")
    .replace("<NewsManagement>", '<NewsManagement><Status FormalName="Canceled"/>')
)


def as_of(pipeline, moment, clock="published"):
    return [
        cause
        for (cause,) in pipeline.rows(
            "SELECT cause FROM causal.cause_effects_as_of(:at, :clock)", at=moment, clock=clock
        )
    ]


@pytest.mark.parametrize(
    "items", [(g2(), CANCELLED), (CANCELLED, g2()), (newsml_1(), CANCELLED_1)], ids=["after", "before", "newsml-1"]
)
def test_a_cancelled_item_is_kept_and_shown_only_in_earlier_back_tests(pipeline, items):
    for number, item in enumerate(items):
        pipeline.write(item, name=f"{number}.xml")
        pipeline.run()
    assert pipeline.causes() == pipeline.column("SELECT driver FROM causal.driver_trends WHERE stories > 0") == []
    assert (as_of(pipeline, "2024-01-02 11:59Z"), as_of(pipeline, "2024-01-02 12:00Z")) == (SHOWN, [])
    assert pipeline.column("SELECT cause FROM causal.relations") == SHOWN


def test_a_withheld_item_returns_when_it_is_issued_again(pipeline):
    moments = []
    for number, (item, causes) in enumerate(
        [(g2(), SHOWN), (CANCELLED.replace("canceled", "withheld"), []), (g2(version=5), SHOWN)]
    ):
        pipeline.write(item, name=f"{number}.xml")
        pipeline.run()
        assert pipeline.causes() == causes
        moments += pipeline.column("SELECT now()")
    assert as_of(pipeline, moments[0], "seen") == SHOWN
    assert [as_of(pipeline, f"2024-01-02 {hour}:00Z") for hour in (11, 13, 14)] == [SHOWN, [], SHOWN]
