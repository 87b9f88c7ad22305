"""The home page, the pages of entities and topics, and watch lists, in Chromium."""

import re

from playwright.sync_api import expect

UP_FILL = "rgb(34, 169, 124)"


def test_finding_a_name_walking_the_graph_and_reading_the_quotes(markets, browse):
    page = browse("/")
    expect(page.locator("#rising .name").first).to_have_text("Tariffs")
    find, drawer = page.get_by_role("combobox", name="Find"), page.get_by_role("dialog", name="Quotes")
    page.keyboard.type("/Macys")
    expect(page.get_by_role("option").first).to_contain_text("Macy's")
    find.fill("crude")
    find.press("Enter")
    expect(page.locator("main h1")).to_have_text(re.compile("oil", re.I))

    for chart in ("#timeline", "#graph"):
        page.locator(f"{chart} path[fill='{UP_FILL}']").first.click()
        expect(drawer.get_by_role("heading")).to_have_text("1 story · 2 statements")
        expect(drawer.locator(".cause")).to_have_text(["new sanctions", "the sanctions"])
        page.keyboard.press("Escape")

    page.get_by_role("region", name="In short").get_by_text("Weak demand").click()
    expect(drawer.locator(".cause")).to_have_text(["weak demand in China", "weak demand"])
    page.keyboard.press("Escape")

    page.locator("#graph svg").get_by_text("Delta").click()
    expect(page.locator("main h1")).to_contain_text("Delta")
    page.get_by_role("navigation", name="Your path").get_by_role("link").click()
    expect(page.locator("main h1")).to_have_text(re.compile("oil", re.I))


def test_keeping_a_watch_list_and_reading_its_news(markets, browse):
    page = browse("/topics/tariffs")
    page.locator("summary", has_text="Watch").click()
    page.get_by_role("textbox", name="Name of a new list").fill("Desk")
    page.keyboard.press("Enter")
    expect(page.get_by_text("✓ Watching")).to_be_visible()

    browse("/watch-lists")
    page.get_by_role("combobox", name="Add").fill("delta")
    page.get_by_role("option", name="Delta").click()
    expect(page.locator(".member a")).to_have_text(["Tariffs", re.compile("Delta")])
    page.get_by_role("button", name="Remove tariffs").click()
    expect(page.locator(".member")).to_have_count(1)
    browse("/")
    expect(page.locator("#watching .cause")).to_have_text(["higher oil prices"])

    browse("/watch-lists")
    page.get_by_text("Name, recipients").click()
    page.get_by_role("button", name="Delete").click()
    page.get_by_role("alertdialog").get_by_role("button", name="Delete").click()
    expect(page.get_by_text("No watch lists yet")).to_be_visible()


def test_no_page_is_wider_than_a_phone_and_names_stay_text(markets, browse):
    markup = "<img src=x onerror=alert(1)>"
    markets.run("UPDATE causal.names SET name = :markup WHERE id = 'company:AAPL'", markup=markup)
    page = browse("/runs")
    page.set_viewport_size({"width": 326, "height": 800})  # 390 px, less Airflow's side bar
    page.emulate_media(color_scheme="dark")
    for path in ("/", "/statements", "/coverage", "/watch-lists", "/entities/company:AAPL", "/topics/tariffs"):
        browse(path)
        expect(page.locator("[aria-busy], .plot:empty")).to_have_count(0)
        assert page.evaluate("document.documentElement.scrollWidth") == 326, path
    page.locator("#graph svg").get_by_text("img").hover()
    expect(page.get_by_text(f"Go to {markup}")).to_be_visible()
    expect(page.locator("main img")).to_have_count(0)
