from dataclasses import replace

import pytest

from causal_etl.analysis import feedback
from causal_etl.analysis.labels import Label
from causal_etl.enrich import refresh
from causal_etl.errors import UserError
from causal_models.spans import Span

PLAIN = "Results\nSales fell because of heavy spring rain.\nCosts rose on dearer steel."
FOUND = "Results\n{Sales fell} because of [heavy spring rain].\nCosts rose on dearer steel."
REFOUND = "Results\n{Sales fell} because of heavy [spring rain].\nCosts rose on dearer steel."


def span(words):
    return Span(PLAIN.index(words), PLAIN.index(words) + len(words))


RAIN = span("heavy spring rain"), span("Sales fell")
STEEL = Label(
    cause=span("dearer steel"), effect=span("Costs rose"), signal=span("on"), modality="actual", role="drives",
    direction="up", metric="cost", drivers=("commodities",),
)  # fmt: skip
WEATHER = replace(STEEL, cause=span("rain"), effect=RAIN[1], signal=None, drivers=("disaster",))


@pytest.fixture
def document(warehouse):
    return warehouse.add(FOUND, "a")


@pytest.fixture
def give(warehouse, document):
    return lambda action, *arguments: warehouse.call(action, document, *arguments, author="analyst")


def reprocess(warehouse, document, marked):
    warehouse.activate("second")
    warehouse.extract(document, marked, "second")


def test_wrong_leaves_the_views_and_stays_out_when_a_new_model_shifts_the_spans(warehouse, document, give):
    give(feedback.mark_wrong, *RAIN)
    assert warehouse.causes() == warehouse.run("SELECT FROM causal.driver_trends") == []
    reprocess(warehouse, document, REFOUND)
    assert warehouse.causes() == []


def test_right_outlives_a_model_that_misses_it(warehouse, document, give):
    give(feedback.mark_right, *RAIN)
    assert warehouse.column("SELECT relation_id FROM causal.cause_effects") == [1]
    reprocess(warehouse, document, PLAIN)
    assert warehouse.run("SELECT cause, verdict FROM causal.cause_effects") == [("heavy spring rain", "right")]


def test_a_fix_follows_its_sentence_into_a_new_revision(warehouse, give):
    give(feedback.fix, *RAIN, WEATHER)
    warehouse.add("Corrected\nSome background.\n" + REFOUND, "a")
    assert warehouse.run("SELECT cause, title FROM causal.cause_effects") == [("rain", "Corrected")]
    assert warehouse.column("SELECT driver FROM causal.driver_trends") == ["disaster"]


def test_a_fix_may_move_to_another_sentence(warehouse, give):
    give(feedback.fix, *RAIN, STEEL)
    assert warehouse.causes() == ["dearer steel"]


def test_an_added_relation_is_searchable_and_not_doubled_when_a_model_finds_it(warehouse, document, give):
    give(feedback.add, STEEL)
    assert warehouse.run("SELECT signal, previous_sentence FROM causal.search('steel')") == [
        ("on", PLAIN.split("\n")[1])
    ]
    reprocess(warehouse, document, PLAIN.replace("Costs rose on dearer steel", "{Costs rose} on [dearer steel]"))
    assert warehouse.causes() == ["dearer steel"]


def test_the_latest_verdict_wins_and_can_be_withdrawn(warehouse, give):
    right = give(feedback.mark_right, *RAIN)
    wrong = give(feedback.mark_wrong, *RAIN)
    assert warehouse.causes() == []
    for feedback_id, verdict in ((wrong, "right"), (right, None)):
        warehouse.call(feedback.withdraw, feedback_id)
        assert warehouse.column("SELECT verdict FROM causal.cause_effects") == [verdict]


def test_feedback_reaches_the_sentence_in_other_documents_until_its_own_is_deleted(warehouse, document, give):
    warehouse.add("Before\n" + FOUND)
    give(feedback.mark_wrong, *RAIN)
    warehouse.add("After\n" + FOUND)
    assert warehouse.causes() == []
    warehouse.call(refresh.delete_documents, [document])
    assert len(warehouse.causes()) == 2


def test_a_reworded_copy_does_not_bring_back_a_rejected_statement(warehouse, report):
    document = warehouse.add(report, "a")
    (row,) = warehouse.run("SELECT * FROM causal.cause_effects")
    warehouse.call(feedback.mark_wrong, document, *Label.from_row(row).spans, author="analyst")
    warehouse.add(report.replace("weak", "very weak"), "b", published_at="2024-03-05 08:00Z")
    assert warehouse.causes() == warehouse.causes("causal.cause_effects_as_of(now())") == []


def test_only_fully_reviewed_sentences_are_offered_for_training(warehouse, document, give):
    give(feedback.add, STEEL)
    give(feedback.mark_reviewed, RAIN[0].start)
    give(feedback.mark_reviewed, 0)
    rain = {
        "cause": [22, 39], "effect": [0, 10], "signal": None, "modality": "actual", "role": "drives",
        "direction": "down", "metric": "revenue", "drivers": ["demand"],
    }  # fmt: skip
    assert warehouse.call(lambda connection: list(feedback.reviewed_sentences(connection))) == [
        {"split": "train", "relations": [], "text": "Results"},
        {"split": "train", "relations": [rain], "text": "Sales fell because of heavy spring rain."},
    ]
    reprocess(warehouse, document, PLAIN.replace("Sales fell", "[Sales] {fell}"))
    assert warehouse.causes() == ["dearer steel", "heavy spring rain"]


def test_a_cause_may_lie_in_the_sentence_before_but_is_not_trained_on(warehouse, give):
    give(feedback.add, replace(STEEL, cause=RAIN[0]))
    give(feedback.mark_reviewed, STEEL.effect.start)
    assert warehouse.run("SELECT cause, effect FROM causal.cause_effects WHERE verdict = 'added'") == [
        ("heavy spring rain", "Costs rose")
    ]
    [example] = warehouse.call(lambda connection: list(feedback.reviewed_sentences(connection)))
    assert (example["text"], example["relations"]) == ("Costs rose on dearer steel.", [])


def test_bad_feedback_is_refused_with_its_reason(warehouse, give):
    for change, reason in [
        ({"cause": Span(60, 999)}, "cause is empty or outside"),
        ({"cause": STEEL.effect}, "cause overlaps the effect"),
        ({"cause": span("Results")}, "within 2 sentences"),
        ({"metric": "joy"}, "metric cannot be"),
        ({"drivers": ()}, "drivers must be"),
    ]:
        with pytest.raises(UserError, match=reason):
            give(feedback.add, replace(STEEL, **change))
    with pytest.raises(UserError, match="no such relation"):
        give(feedback.mark_wrong, *STEEL.spans)
    with pytest.raises(UserError, match="not in the views"):
        warehouse.call(feedback.add, 999, STEEL, author="analyst")
    assert warehouse.run("SELECT FROM causal.feedback") == []
