import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causal_models.inference.rules import RULES, apply_rules
from causal_models.inference.segmenting import words
from causal_models.links import Link
from causal_models.spans import Span

TEXT = "Last week the mine flooded and the port shut. Output fell 9% in May as a result of the stoppage, it said."


def link(cause, effect):
    return Link(*(Span(TEXT.index(part), TEXT.index(part) + len(part)) for part in (cause, effect)))


def after(rule, *links):
    return [(one.cause.of(TEXT), one.effect.of(TEXT)) for one in apply_rules(TEXT, links, [rule])]


def test_1_a_lone_fact_takes_its_whole_sentence():
    assert after(1, link("the mine flooded", "Output fell 9%")) == [(TEXT[:45], TEXT[46:])]
    assert after(1, link("the stoppage", "Output fell 9%")) == [("the stoppage", "Output fell 9%")]


def test_2_a_link_between_sentences_wins():
    inside, between = link("the stoppage", "Output fell 9%"), link("the mine flooded", "Output fell 9%")
    assert after(2, inside, between) == [("the mine flooded", "Output fell 9%")]


def test_3_spans_stretch_to_all_but_the_connective():
    assert after(3, link("stoppage", "fell 9%")) == [("the stoppage, it said.", "Output fell 9% in May")]


def test_4_like_facts_with_one_partner_merge():
    links = link("the mine flooded", "Output fell 9%"), link("the port shut", "Output fell 9%")
    assert after(4, *links) == [("the mine flooded and the port shut", "Output fell 9%")]


@st.composite
def links(draw):
    units = words(TEXT)
    a, b, c, d = sorted(draw(st.sets(st.integers(0, len(units) - 1), min_size=4, max_size=4)))
    return Link(*draw(st.permutations([units[a].joined(units[b]), units[c].joined(units[d])])))


@pytest.mark.parametrize("rule", RULES.values())
@settings(derandomize=True, max_examples=150)
@given(st.lists(links(), max_size=3))
def test_rules_are_idempotent_and_keep_spans_apart(rule, given_links):
    once = rule(TEXT, given_links)
    assert rule(TEXT, once) == once
    assert not any(one.cause.touches(one.effect) for one in once)
