"""The explorer in Chromium, served by Airflow."""

import csv
import re
import time
from collections import defaultdict

import httpx
from playwright.sync_api import expect
from tenacity import Retrying, stop_after_attempt

from causal_etl.analysis.feedback import reviewed_sentences
from causal_etl.explorer.app import create_app

REPORT = "\n".join([
    "Zarnix 📉 reports",
    "{Zarnix sales fell} because of [weak demand].",
    "{Zarnix met} on [Tuesday].",
    "📦 {Zarnix margins shrank as} [freight costs rose].",
    "Higher wages lifted its costs.",
])  # fmt: skip
SELECT_WORDS = """(passage, words) => {
    const nodes = document.createTreeWalker(passage, NodeFilter.SHOW_TEXT);
    while (!nodes.nextNode().data.includes(words));
    const node = nodes.currentNode, start = node.data.indexOf(words);
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
}"""


def test_every_route_turns_anonymous_requests_away(airflow_up):
    routes = create_app(None, lambda: None).routes
    assert len(routes) > 10
    with httpx.Client(base_url=f"{airflow_up.url}/causal", trust_env=False, timeout=120) as anonymous:
        for route in routes:
            path = route.path_format.format_map(defaultdict(lambda: 1))
            for method in route.methods:
                assert anonymous.request(method, path, headers={"Accept": "text/html"}).status_code == 401, path


def test_searching_inside_airflow_keeps_the_address_bar_and_theme_in_step(airflow_up, open_page, demo):
    demo.add(REPORT, drivers=["competition"], metric="tax", url=f"{airflow_up.url}/api/v2/version")
    page = open_page("/plugin/explorer", color_scheme="dark")
    frame = page.frame_locator("iframe")
    expect(page.get_by_role("link", name="Explorer")).to_be_visible()
    frame.get_by_role("link", name="Statements").click()
    expect(page).to_have_title("Statements · What caused what")
    expect(frame.locator("#timeline svg")).to_be_visible()
    expect(frame.locator("html")).to_have_css("color-scheme", "dark")

    frame.get_by_role("searchbox").fill("zarnix")
    page.keyboard.press("Enter")
    expect(frame.locator("#count")).to_have_text("1 story · 3 statements")
    expect(page).to_have_url(re.compile(r"/plugin/explorer/causal/statements\?q=zarnix$"))
    frame.locator("[name=direction]").select_option("up")
    expect(frame.locator("#count")).to_have_text("0 stories · 0 statements")
    page.evaluate("history.back()")
    expect(frame.locator("#count")).to_have_text("1 story · 3 statements")

    frame.get_by_role("link", name="competition on tax").click()
    expect(page).to_have_url(re.compile("driver=competition&metric=tax"))
    page.reload()
    expect(frame.locator("[name=metric]")).to_have_value("tax")
    expect(frame.locator("blockquote .cause")).to_have_text(["weak demand", "Tuesday", "freight costs rose"])

    with page.expect_download() as download:
        frame.get_by_role("button", name="Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert [row["cause"] for row in csv.DictReader(file)] == ["weak demand", "Tuesday", "freight costs rose"]

    frame.get_by_role("link", name="Zarnix 📉 reports").first.click()
    expect(frame.locator("#here")).to_have_text("Zarnix sales fell because of weak demand.")
    with page.context.expect_page() as original:
        frame.get_by_role("link", name="Open the original").click()
    expect(original.value).to_have_url(re.compile("/api/v2/version$"))
    page.reload()
    expect(frame.locator("#here")).to_be_visible()
    page.evaluate("history.back()")
    expect(frame.locator("#count")).to_have_text("1 story · 3 statements")


def test_markup_shows_as_text_and_formulas_export_as_text(open_page, demo):
    markup = """<img src=x onerror="document.title='ran'"><script>document.title='ran'</script>"""
    document_id = demo.add(f"{markup}\n[=2+3 {markup}] hurt {{Zarnix's <b>sales</b>}}.", publisher=markup)
    page = open_page("/causal/?q=zarnix")

    def check(selector):
        expect(page.locator(selector).first).to_contain_text(markup)
        assert (page.locator("body img[onerror], body script, body b").count(), page.title() == "ran") == (0, False)

    check("blockquote .cause")
    with page.expect_download() as download:
        page.get_by_role("button", name="Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        assert [row["cause"] for row in csv.DictReader(file)] == [f"'=2+3 {markup}"]
    page.get_by_role("button", name="Right").click()
    expect(page.locator(".verdict")).to_be_visible()
    page.get_by_role("button", name="Fix").click()
    check(".passage .cause")
    for path, selector in ((f"documents/{document_id}", "h1"), ("feedback", "td .cause")):
        page.goto(f"/causal/{path}")
        check(selector)


def test_every_kind_of_feedback_reaches_the_views(open_page, demo):
    document_id = demo.add(REPORT)
    page = open_page("/causal/?q=zarnix")
    statements, editor, toast = page.locator(".statement"), page.get_by_role("dialog"), page.get_by_role("status")

    def rows():
        columns = "SELECT cause, effect, signal, metric, verdict FROM causal.cause_effects"
        return demo.run(columns + " WHERE document_id = :id ORDER BY effect_start", id=document_id)

    page.keyboard.type("jr")
    expect(page.locator(".verdict")).to_have_text("✓ right")
    page.keyboard.type("jw")
    expect(statements).to_have_count(2)
    page.keyboard.type("u")
    expect(statements).to_have_count(3)
    statements.nth(1).get_by_role("button", name="Wrong").click()
    expect(statements).to_have_count(2)

    page.keyboard.type("f")
    editor.get_by_role("textbox", name="Signal").fill("as")
    editor.get_by_role("button", name="Save").click()
    expect(editor.get_by_role("alert")).to_have_text("The signal must lie outside the cause and the effect.")
    editor.locator(".passage").evaluate(SELECT_WORDS, "Zarnix margins shrank")
    editor.get_by_role("button", name="as the effect").click()
    editor.locator("[name=metric]").select_option("margin")
    editor.get_by_role("button", name="Save").click()
    expect(page.locator(".verdict")).to_have_text(["✓ right", "✓ fixed"])

    page.keyboard.type("o")
    missed = page.get_by_role("button", name="Higher wages lifted")
    page.wait_for_url(re.compile("/documents/"))
    missed.press("Enter")
    editor.get_by_role("textbox", name="Cause").fill("Higher wages")
    editor.get_by_role("textbox", name="Effect").fill("its costs")
    editor.locator("[name=metric]").select_option("cost")
    editor.locator("[name=direction]").select_option("up")
    editor.get_by_role("checkbox", name="costs").check()
    page.keyboard.press("Enter")
    expect(statements).to_have_count(3)
    toast.get_by_role("button", name="Check the whole sentence").click()
    editor.get_by_role("button", name="there are no more").click()
    expect(page.locator(".reviewed")).to_have_text("Higher wages lifted its costs.")

    assert rows() == [
        ("weak demand", "Zarnix sales fell", None, "revenue", "right"),
        ("freight costs rose", "Zarnix margins shrank", "as", "margin", "fixed"),
        ("Higher wages", "its costs", None, "cost", "added"),
    ]
    assert set(demo.column("SELECT author FROM causal.feedback")) == {"analyst"}
    [example] = demo.call(lambda connection: list(reviewed_sentences(connection)))
    assert (example["text"], example["relations"][0]["cause"]) == ("Higher wages lifted its costs.", [0, 12])

    page.get_by_role("link", name="Feedback").click()
    page.wait_for_url(re.compile("/feedback$"))
    page.get_by_role("row", name="Tuesday").get_by_role("button", name="Withdraw").click()
    expect(toast).to_have_text("Withdrawn.")
    assert ("Tuesday", "Zarnix met", None, "revenue", None) in rows()


def test_the_demo_run_and_its_quarantine_are_listed(open_page):
    page = open_page("/causal/runs")
    expect(page.get_by_role("row", name="causal_news_latest").last).to_contain_text("success")
    page.get_by_role("link", name="Quarantine").click()
    page.get_by_role("link", name="bad_json").click()
    expect(page.locator(".sheet").last.locator("tbody tr")).to_contain_text(["not valid JSON"])
    page.goto("/causal/coverage?until=2026-03-02")
    expect(page.get_by_role("row", name="samples").first).to_contain_text("2 Mar 2026")


def test_a_run_that_is_marked_failed_in_airflow_is_listed_as_failed(airflow_up, open_page, demo):
    analyst, runs = airflow_up.client("analyst"), "/api/v2/dags/causal_news_daily/dagRuns"
    analyst.post(runs, json={"dag_run_id": "stopped", "logical_date": "2021-05-04T10:30:00Z"}).raise_for_status()
    deadline = time.monotonic() + 300
    while not (started := demo.column("SELECT run_id FROM causal.runs WHERE airflow_run_id = 'stopped'")):
        assert time.monotonic() < deadline, "the run did not start"
        time.sleep(0.1)
    # Airflow's API can lose a deadlock with its own scheduler over a run under way.
    retrying = Retrying(stop=stop_after_attempt(3), reraise=True)
    retrying(lambda: analyst.patch(f"{runs}/stopped", json={"state": "failed"}).raise_for_status())
    demo.run("UPDATE causal.runs SET started_at = started_at - interval '1 minute' WHERE run_id = :id", id=started[0])
    page = open_page(f"/causal/runs/{started[0]}")
    expect(page.get_by_role("row", name="causal_news_daily")).to_contain_text("Airflow marked the run failed")
    page.get_by_role("link", name="Tasks and logs").click()
    expect(page).to_have_url(f"{airflow_up.url}/dags/causal_news_daily/runs/stopped")
