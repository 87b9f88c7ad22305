"""Backfills, started by the analyst in Airflow's own UI."""

import time
from datetime import date

import pytest
from playwright.sync_api import expect

DAG = "causal_news_daily"


@pytest.mark.parametrize(("time_zone", "month"), [("America/Los_Angeles", 1), ("Asia/Tokyo", 7)])
def test_the_days_picked_are_the_days_processed(airflow_up, open_page, demo, time_zone, month):
    days = [date(2025, month, 14), date(2025, month, 15)]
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
    backfill = f"/api/v2/backfills/{created.value.json()['id']}"
    page.close()

    analyst, deadline = airflow_up.client("analyst"), time.monotonic() + 600
    while not analyst.get(backfill).json()["completed_at"]:
        assert time.monotonic() < deadline, "the backfill did not finish"
        time.sleep(1)
    processed = "SELECT day, state FROM causal.runs WHERE date_trunc('month', day) = :month ORDER BY day"
    assert demo.run(processed, month=days[0].replace(day=1)) == [(day, "success") for day in days]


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
