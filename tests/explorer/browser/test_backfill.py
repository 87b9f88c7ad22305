"""Backfills, started by the analyst in Airflow's own UI."""

import time
from datetime import date

from playwright.sync_api import expect

DAG = "causal_news_daily"


def finished(demo, query, count):
    deadline = time.monotonic() + 600
    while len(rows := demo.run(f"{query} AND state <> 'running' ORDER BY 1")) < count:
        assert time.monotonic() < deadline, "the backfill did not finish"
        time.sleep(1)
    return rows


def test_a_range_is_triggered_with_a_first_and_a_last_day(open_page, demo):
    page = open_page("/dags/causal_news_range", timezone_id="Asia/Tokyo", reduced_motion="reduce")
    page.get_by_test_id("trigger-dag-button").click()
    page.locator("#element_first_day").fill("2025-07-14")
    page.locator("#element_last_day").fill("2025-07-15")
    page.locator("#element_last_day").blur()
    with page.expect_response(lambda answer: answer.request.method == "POST") as triggered:
        page.get_by_test_id("trigger-dag-submit").click()
    assert triggered.value.ok
    page.close()
    ran = "SELECT first_day, last_day, state FROM causal.runs JOIN causal.ranges USING (run_id) WHERE true"
    assert finished(demo, ran, 1) == [(date(2025, 7, 14), date(2025, 7, 15), "success")]


def test_the_days_picked_are_the_days_processed(open_page, demo):
    days, time_zone = [date(2025, 1, 14), date(2025, 1, 15)], "America/Los_Angeles"
    page = open_page(f"/dags/{DAG}/backfills", timezone_id=time_zone, reduced_motion="reduce")
    page.get_by_test_id("trigger-dag-button").click()
    page.get_by_role("dialog").get_by_text("Backfill", exact=True).click()
    for place, day in enumerate(days):
        picker, typed = page.get_by_test_id("datetime-input").nth(place), page.get_by_placeholder("YYYY/MM/DD")
        picker.click()
        expect(page.get_by_text(time_zone, exact=True)).to_be_visible()
        typed.fill(f"{day:%Y/%m/%d}")
        picker.click()
        expect(typed).to_have_count(0)
    expect(page.get_by_text("2 runs will be triggered.")).to_be_visible()
    with page.expect_response(lambda answer: answer.url.endswith("/api/v2/backfills")) as created:
        page.get_by_role("button", name="Run Backfill").click()
    assert created.value.ok
    page.close()
    processed = "SELECT day, state FROM causal.runs WHERE date_trunc('month', day) = '2025-01-01'"
    assert finished(demo, processed, 2) == [(day, "success") for day in days]


def test_the_analyst_can_neither_delete_a_dag_nor_read_connections(airflow_up, open_page):
    page = open_page(f"/dags/{DAG}/backfills", reduced_motion="reduce")
    page.get_by_role("button", name="Delete Dag").click()
    with page.expect_response(lambda answer: answer.request.method == "DELETE") as deletion:
        page.get_by_test_id("delete-confirm-button").click()
    assert deletion.value.status == 403
    assert airflow_up.client("analyst").get(f"/api/v2/dags/{DAG}").status_code == 200

    with page.expect_response(lambda answer: "/api/v2/connections" in answer.url) as connections:
        page.goto("/connections")
    assert connections.value.status == 403
