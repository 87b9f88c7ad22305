"""Verdicts touch only what they judge, and withdrawing them restores the earlier state."""

import random
from dataclasses import replace

import pytest
from sqlalchemy import text

from causal_etl.analysis import feedback
from causal_etl.analysis.labels import Label
from causal_models.spans import Span
from tests.analysis.conftest import relations_in

TEXT = "Results\nMargins fell on higher cocoa and coffee costs.\nWages rose on a tight labour market."
READINGS = [
    "Results\n{Margins fell} on [higher cocoa and coffee costs].\n{Wages rose} on [a tight labour market].",
    "Results\n{Margins fell} on higher [cocoa and coffee costs].",
]
STATE = text("""
    SELECT cause_start, cause_end, effect_start, effect_end, metric, verdict
    FROM causal.cause_effects ORDER BY 1, 2, 3, 4
""")


def label(cause, metric="margin"):
    effect = "Margins fell" if TEXT.index(cause) < TEXT.index("Wages") else "Wages rose"
    spans = [Span(TEXT.index(words), TEXT.index(words) + len(words)) for words in (cause, effect)]
    return Label(
        cause=spans[0], effect=spans[1], modality="actual", role="drives", direction="down", metric=metric,
        drivers=("costs",),
    )  # fmt: skip


WHOLE, COFFEE, LABOUR = label("higher cocoa and coffee costs"), label("coffee costs"), label("tight labour market")
LABELS = [WHOLE, COFFEE, LABOUR, label("higher cocoa"), label("a tight labour market"), label("labour market")]


@pytest.fixture
def document(warehouse):
    """The model found two relations that overlap, and one in the next sentence."""
    document_id = warehouse.load(TEXT)
    warehouse.store(document_id, [row for marked in READINGS for row in relations_in(marked, {})])
    return document_id


def random_action(chance, standing):
    """A function of `feedback`, its arguments, and the spans of the statement that it may take away."""
    new = replace(chance.choice(LABELS), metric=chance.choice(["margin", "cost"]))
    actions = [(feedback.add, [new], None), (feedback.mark_reviewed, [new.cause.start], None)]
    if standing:
        old = chance.choice(sorted(standing))
        actions += [(feedback.mark_right, old, None), (feedback.mark_wrong, old, old)]
        actions += 2 * [(feedback.fix, [*old, new], old)]
    return chance.choice(actions)


def test_random_verdicts_remove_nothing_unasked_and_withdrawing_one_is_as_if_it_was_never_given(warehouse, document):
    with warehouse.engine.connect() as connection:

        def state():
            return connection.execute(STATE).all()

        def standing():
            return {(Span(*row[:2]), Span(*row[2:4])) for row in state()}

        def stored():
            return connection.scalars(text("SELECT feedback_id FROM causal.feedback ORDER BY 1")).all()

        for seed in range(12):
            chance, history = random.Random(seed), []
            for _ in range(6):
                before, earlier = standing(), state()
                action, arguments, judged = random_action(chance, before)
                history.append((action(connection, document, *arguments, author="a"), action, arguments, earlier))
                assert before - standing() <= {judged}, seed
                assert len(state()) == len(standing()), seed

            with connection.begin_nested() as savepoint:
                for feedback_id, *_, earlier in reversed(history):
                    feedback.withdraw(connection, feedback_id)
                    assert state() == earlier, seed
                assert stored() == [], seed
                savepoint.rollback()

            chosen = chance.choice(stored())
            feedback.withdraw(connection, chosen)
            outcome, kept = state(), stored()
            assert all(feedback_id in kept for feedback_id, *_ in history if feedback_id < chosen), seed
            connection.rollback()
            for feedback_id, action, arguments, _ in history:
                if feedback_id in kept:
                    action(connection, document, *arguments, author="a")
            assert state() == outcome, seed
            connection.rollback()


def test_an_added_statement_stands_beside_the_models_even_after_another_model_shifts_them(warehouse):
    document = warehouse.load(TEXT)
    warehouse.extract(document, READINGS[0])
    warehouse.call(feedback.add, document, COFFEE, author="a")
    assert warehouse.causes() == ["a tight labour market", "coffee costs", "higher cocoa and coffee costs"]
    warehouse.activate("second")
    shifted = [READINGS[1], "Results\n{Margins fell} on higher cocoa [and coffee costs]."]
    warehouse.store(document, [row for marked in shifted for row in relations_in(marked, {})], "second")
    assert warehouse.causes() == ["cocoa and coffee costs", "coffee costs"]


def test_withdrawing_takes_the_verdicts_built_on_it_and_no_others_and_leaves_a_trace(warehouse, document):
    first = warehouse.call(feedback.fix, document, *WHOLE.spans, COFFEE, author="a")
    warehouse.call(feedback.add, document, label("higher cocoa"), author="a")
    warehouse.call(feedback.fix, document, *COFFEE.spans, LABOUR, author="b")
    warehouse.call(feedback.withdraw, first, author="c")
    assert warehouse.run("SELECT cause FROM causal.cause_effects WHERE verdict IS NOT NULL") == [("higher cocoa",)]
    assert len(warehouse.causes()) == 4
    trace = "SELECT verdict, author, withdrawn_by FROM causal.withdrawn_feedback ORDER BY feedback_id"
    assert warehouse.run(trace) == [("fixed", "a", "c"), ("wrong", "b", "c"), ("fixed", "b", "c")]
