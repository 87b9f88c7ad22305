"""The explorer alone, on a warehouse that each test fills."""

import pytest
from fastapi import HTTPException
from fastapi.testclient import TestClient
from lxml import html

from causal_etl.explorer.app import create_app
from causal_etl.explorer.context import Viewer
from tests.analysis.conftest import warehouse  # noqa: F401
from tests.explorer.news import load_news


@pytest.fixture
def in_airflow():
    """The state of each run that Airflow knows, by its id."""
    return {}


@pytest.fixture
def session():
    """Clear it to sign out."""
    return {"name": "tester"}


@pytest.fixture
def app(engine, session, in_airflow):
    def identify():
        if not session:
            raise HTTPException(401)
        return Viewer(session["name"], may_edit=True)

    return create_app(lambda: engine, identify, lambda _, run: in_airflow.get(run))


@pytest.fixture
def client(app):
    with TestClient(app, headers={"X-Requested-With": "test"}) as client:
        yield client


@pytest.fixture
def page_at(client):
    """Fetches a page, as a tree to query by XPath."""

    return lambda path, **query: html.fromstring(client.get(path, params=query or None).raise_for_status().text)


@pytest.fixture
def follow_numbers(page_at):
    """Checks that each number on a page is the number of stories that it opens, and returns how many it checked."""

    def follow_numbers(page):
        numbers = {(link.get("href"), link.get("data-stories")) for link in page.xpath("//a[@data-stories]")}
        for address, stories in numbers:
            assert page_at(address).xpath("string(//*[@id='count'])").split()[0] == stories, address
        return len(numbers)

    return follow_numbers


@pytest.fixture
def markets(warehouse):  # noqa: F811
    load_news(warehouse)
    return warehouse
