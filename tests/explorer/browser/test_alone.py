"""Searching and correcting in Chromium, with the explorer served alone."""

import csv
import re

import pytest
from playwright.sync_api import expect

from causal_etl.analysis import feedback

REPORT = "Zarnix reports\n{Sales fell} on [weak demand].\n{Margins fell} on [higher cocoa and coffee costs]."


@pytest.fixture
def report(warehouse):
    warehouse.add("Quellco reports\n{Output rose} on [a new mill].")
    return warehouse.add(REPORT)


def test_the_screen_and_the_export_follow_the_form_and_failures_say_why(report, browse, session):
    page = browse("/statements?q=quellco")
    words, causes, export = page.get_by_role("searchbox"), page.locator("blockquote .cause"), page.get_by_text("Export")
    alert = page.locator("main").get_by_role("alert")
    words.fill("zarnix")
    with page.expect_download() as download:
        export.click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        exported = [row["cause"] for row in csv.DictReader(file)]
    assert exported == causes.all_inner_texts() == ["weak demand", "higher cocoa and coffee costs"]

    page.context.set_offline(True)
    words.fill("quellco")
    words.press("Enter")
    expect(alert).to_contain_text("cannot be reached")
    expect(causes).to_have_count(0)
    page.context.set_offline(False)
    words.press("Enter")
    expect(causes).to_have_text(["a new mill"])

    page.get_by_label("From").press_sequentially("03")
    words.press("Enter")
    expect(alert).to_have_text("Finish the date in From, or clear it.")
    page.get_by_label("From").fill("2024-03-05")
    page.get_by_label("To", exact=True).fill("2024-03-01")
    expect(alert).to_contain_text("From is later than To")
    page.get_by_label("To", exact=True).fill("")
    expect(causes).to_have_count(1)

    session.clear()
    export.click()
    expect(alert).to_contain_text("You are not signed in")


def test_keys_go_on_from_the_statement_that_was_opened(warehouse, browse):
    warehouse.add("\n".join(f"{{Line {line} fell}} on [cause{line}]." for line in range(40)))
    page = browse("/statements?q=cause30")
    page.keyboard.type("jo")
    page.wait_for_url(re.compile("/documents/"))
    page.keyboard.type("j")
    expect(page.locator(".statement:focus .cause")).to_have_text("cause31")


def test_the_editor_names_all_that_is_missing_and_loses_no_work(report, warehouse, browse):
    page = browse(f"/documents/{report}")
    editor, question = page.get_by_role("dialog"), page.get_by_role("alertdialog")
    page.get_by_role("button", name="Margins fell").click()
    editor.get_by_role("textbox", name="Cause").fill("coffee costs")
    editor.get_by_role("button", name="no more").click()
    expect(editor.get_by_role("alert")).to_have_text("Fill in the effect, metric, direction and drivers.")
    for _ in range(2):
        page.keyboard.press("Escape")
        question.get_by_role("button", name="Keep it").click()
    editor.get_by_role("textbox", name="Effect").fill("Margins fell")
    editor.locator("[name=metric]").select_option("margin")
    editor.locator("[name=direction]").select_option("down")
    editor.get_by_role("checkbox", name="costs").check()
    editor.get_by_role("button", name="Save, and there are no more").click()
    expect(page.locator(".verdict")).to_have_text(["✓ right", "✓ added"])
    expect(page.locator(".reviewed")).to_have_count(1)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator(".statement .cause")).to_have_text(["weak demand", "higher cocoa and coffee costs"])

    warehouse.call(feedback.mark_reviewed, report, 0, author="night desk")
    page.get_by_role("link", name="Feedback").click()
    page.get_by_role("button", name="Withdraw").click()
    expect(question).to_contain_text("the work of night desk")
    question.get_by_role("button", name="Withdraw").click()
    expect(page.get_by_role("row", name="night desk")).to_contain_text("Withdrawn by tester")
