"""The home page, the pages of entities and topics, and watch lists."""

from fastapi.testclient import TestClient

from causal_etl.explorer import matching
from causal_etl.explorer.app import create_app
from causal_etl.explorer.context import Viewer


def answers(page, section):
    """Each answer's name and its number of stories."""
    rows = page.xpath("//*[@id=$section]//li", section=section)
    return [(row.xpath("string(.//*[@class='name'])"), int(row.xpath(".//@data-stories")[-1])) for row in rows]


def test_the_pages_answer_why_and_whom_and_every_number_opens_its_stories(
    markets, page_at, follow_numbers, monkeypatch
):
    home, oil, apple, tariffs = map(
        page_at, ["/", "/entities/commodity:oil", "/entities/company:AAPL", "/topics/tariffs"]
    )
    assert answers(home, "rising")[0] == ("Tariffs", 3)
    assert answers(oil, "up") == [("Sanctions", 1)]
    assert answers(oil, "down") == [("Weak demand", 2)]
    assert [(name.split()[0], stories) for name, stories in answers(oil, "hurt")] == [("Delta", 1)]
    assert answers(apple, "down") == [("Tariffs", 2), ("Other causes", 1)]
    assert [stories for _, stories in answers(tariffs, "hurt")] == [2, 1]
    assert answers(page_at("/entities/company:AAPL", until="2024-03-06"), "down") == [("Tariffs", 1)]
    assert tariffs.xpath("//*[@id='leading']//a/span/text()") == ["Apple", "Macy's"]
    expected = page_at("/entities/company:AAPL", modality="forecast")
    assert answers(expected, "down") == [("Buybacks", 1)]
    assert follow_numbers(expected) > 1
    for page in (home, oil, apple, tariffs, page_at("/topics/tariffs", since="2024-03-06", until="2024-03-06")):
        assert follow_numbers(page) > 3

    monkeypatch.setattr(matching, "MOST_COUNTED", 2)
    shortened = page_at("/topics/tariffs")
    assert "starts on 7 Mar 2024" in shortened.xpath("string(//*[@class='notice'])")
    assert follow_numbers(shortened) > 3


def test_a_topic_is_one_reason_whatever_it_moved_and_a_rate_goes_by_its_number(warehouse, page_at, follow_numbers):
    warehouse.add("{Boeing's costs rose} on [tariffs].", metric="cost", direction="up")
    warehouse.add("Tariffs rose again.\n[That] hurt {Boeing's sales}.", confidence=0.99)
    warehouse.add("{Treasury yields rose} on [inflation].", metric="rates", direction="up")
    boeing, treasuries = map(page_at, ["/entities/company:BA", "/entities/rate:us_treasuries"])
    assert (answers(boeing, "up"), answers(boeing, "down")) == ([], [("Tariffs", 2)])
    assert boeing.xpath("string(//*[@id='down']//blockquote)") == "Boeing's costs rose on tariffs."
    assert answers(treasuries, "up") == [("Inflation", 1)]
    assert follow_numbers(boeing) and follow_numbers(treasuries)


def test_the_home_page_steps_through_the_weeks_that_have_news(markets, page_at):
    markets.add("{Gold rose} on [a misread date].", published_at="2999-01-01Z")
    page, weeks = page_at("/"), []
    while True:
        weeks.append(page.xpath("//input[@name='week']/@value")[0])
        if not (earlier := page.xpath("//a[contains(., 'Earlier')]/@href")):
            break
        page = page_at("/" + earlier[0])
    assert weeks == ["2024-03-04", "2024-02-26", "2024-02-19"]
    assert answers(page, "rising") == [("Weak demand", 1)]
    assert "no news for this week" in page_at("/", week="2020-01-01").text_content()


def test_the_first_releases_addresses_still_search(markets, page_at):
    assert page_at("/", q="buyback", modality="forecast").xpath("//blockquote/mark[@class='cause']/text()") == [
        "a buyback"
    ]


def test_watch_lists_are_kept_and_give_their_news(markets, client, page_at, engine):
    list_id = client.post("/watch-lists", json={"name": "Desk <b>", "member": "company:AAPL"}).raise_for_status().json()
    path = f"/watch-lists/{list_id}"
    for member, watched in (("commodity:oil", True), ("topic:tariffs", True), ("topic:tariffs", False)):
        client.post(f"{path}/members", json={"member": member, "watched": watched}).raise_for_status()
    client.post(path, json={"name": "Morning <b>", "recipients": "a@example.com, b@example.com"}).raise_for_status()
    page = page_at("/watch-lists")
    assert page.xpath("//h2/text()") == ["Morning <b>"]
    assert page.xpath("//li/a/@href") == ["/entities/company:AAPL", "/entities/commodity:oil"]
    assert page.xpath("//input[@name='recipients']/@value") == ["a@example.com, b@example.com"]

    week = page_at(page_at("/").xpath("//@data-source")[0])
    assert len(week.xpath("//mark[@class='cause']")) >= 3
    assert page_at(path).xpath("//mark[@class='cause']/text()")[0] == "fears of tariffs"

    refused = client.post("/watch-lists", json={"name": "morning <B>"})
    assert (refused.status_code, "already" in refused.text) == (400, True)
    reader = TestClient(create_app(lambda: engine, lambda: Viewer("reader", may_edit=False)), headers=client.headers)
    assert "data-path" not in reader.get("/watch-lists").text + reader.get("/topics/tariffs").text
    for sender in (reader, TestClient(client.app)):
        for target in ("/watch-lists", path, f"{path}/members", f"{path}/delete"):
            assert sender.post(target, json={"name": "x", "member": "oil", "watched": True}).status_code == 403
    client.post(f"{path}/delete").raise_for_status()
    assert client.get(path).status_code == 404
