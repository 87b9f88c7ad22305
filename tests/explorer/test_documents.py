import re

from fastapi import HTTPException
from fastapi.testclient import TestClient

from causal_etl.analysis import feedback
from causal_etl.explorer.app import create_app
from causal_etl.explorer.context import Viewer

TEXT = "Results 📉\n{Sales fell} on [weak demand].\nCosts rose on higher wages."
JUDGED = {"document_id": 1, "cause": [24, 35], "effect": [10, 20]}
LABEL = {"modality": "actual", "role": "drives", "direction": "up", "metric": "cost", "drivers": ["costs"]}
WAGES = LABEL | {"cause": [51, 63], "effect": [37, 47]}


def test_a_document_shows_whole_with_the_quoted_sentence_picked_out(warehouse, page_at):
    warehouse.add(TEXT)
    page = page_at(page_at("/statements").xpath("//a[@class='title']/@href")[0])
    lines = [line.text_content() for line in page.xpath("//*[@class='paragraph']/p")]
    assert lines == warehouse.column("SELECT text FROM causal.documents")[0].split("\n")
    assert page.xpath("//*[@id='here']/mark/text()") == ["Sales fell", "weak demand"]


def test_a_replaced_revision_points_to_the_one_in_the_views(warehouse, page_at):
    warehouse.add(TEXT, "story")
    warehouse.add(TEXT + " Updated.", "story", first_seen_at="2024-06-02Z")
    page = page_at("/documents/1")
    assert page.xpath("//a[.='another revision']/@href") == ["/documents/2"]
    assert not page.xpath("//*[@data-do]")


def test_only_web_addresses_become_links(warehouse, page_at):
    warehouse.add("One", url="javascript:alert(1)")
    warehouse.add("Two", url="https://example.com/two")
    links = [page_at(f"/documents/{number}").xpath("//a[@target]/@href") for number in (1, 2)]
    assert links == [[], ["https://example.com/two"]]


def test_undoing_takes_back_every_row_that_a_verdict_wrote(warehouse, client):
    warehouse.add(TEXT)
    ids = client.post("/feedback", json=JUDGED | {"verdict": "fixed", "label": WAGES}).json()
    assert (len(ids), warehouse.causes()) == (2, ["higher wages"])
    client.post("/feedback/withdraw", json=ids).raise_for_status()
    assert warehouse.causes() == ["weak demand"]


def test_withdrawing_asks_first_about_later_verdicts_and_other_peoples(warehouse, client, page_at):
    warehouse.add(TEXT)
    added = client.post("/feedback", json=JUDGED | {"verdict": "added", "label": WAGES}).json()
    warehouse.call(feedback.mark_reviewed, 1, WAGES["effect"][0], author="night desk")
    asked = client.post("/feedback/withdraw", json=added)
    assert (asked.status_code, len(warehouse.causes())) == (428, 2)
    assert asked.text.startswith("A later verdict was built on this one")
    assert "the work of night desk" in asked.text

    client.post("/feedback/withdraw?confirmed=true", json=added).raise_for_status()
    page = page_at("/feedback")
    assert warehouse.causes() == ["weak demand"]
    assert page.xpath("//td[1]/span/text()") == ["complete", "added"]
    assert page.text_content().count("Withdrawn by tester") == 2


def test_bad_feedback_is_refused_with_the_cause_and_changes_nothing(warehouse, client):
    warehouse.add(TEXT)
    for body, cause in [
        ({"verdict": "wrong", "cause": [0, 1]}, "no such relation"),
        ({"verdict": "right", "document_id": 9}, "Document 9"),
        ({"verdict": "added", "label": WAGES | {"cause": [40, 63]}}, "cause overlaps the effect"),
        ({"verdict": "added", "label": WAGES | {"cause": [51, 9999]}}, "outside the text"),
        ({"verdict": "fixed", "label": WAGES | {"metric": "luck"}}, "metric cannot be"),
        ({"verdict": "added"}, "label"),
        ({"verdict": "maybe"}, "maybe"),
    ]:
        answer = client.post("/feedback", json=JUDGED | body)
        assert (answer.status_code in (400, 422), cause in answer.text) == (True, True), answer.text
    assert warehouse.run("SELECT * FROM causal.feedback") == []


def test_feedback_needs_the_right_to_edit_and_a_request_from_the_page_itself(warehouse, client, engine):
    warehouse.add(TEXT)
    reader = TestClient(create_app(lambda: engine, lambda: Viewer("reader", may_edit=False)), headers=client.headers)
    pages = reader.get("/statements").text + reader.get("/documents/1").text
    assert re.findall(r'data-do="(\w+)"', pages) == ["export"]
    for refused in (reader, TestClient(client.app)):
        assert refused.post("/feedback", json=JUDGED | {"verdict": "wrong"}).status_code == 403
        assert refused.post("/feedback/withdraw", json=[1]).status_code == 403
    assert warehouse.causes() == ["weak demand"]


def test_who_is_asking_is_settled_before_the_body_is_read(client, engine):
    def nobody():
        raise HTTPException(401)

    anonymous = TestClient(create_app(lambda: engine, nobody))
    broken = {"content": "{broken", "headers": {"Content-Type": "application/json"}}
    for path in ("/feedback", "/feedback/withdraw"):
        assert [sender.post(path, **broken).status_code for sender in (anonymous, client)] == [401, 422]
