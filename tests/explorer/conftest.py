"""The explorer alone, on a warehouse that each test fills."""

import pytest
from fastapi.testclient import TestClient
from lxml import html

from causal_etl.explorer.app import create_app
from causal_etl.explorer.context import Viewer
from tests.analysis.conftest import warehouse  # noqa: F401


@pytest.fixture
def client(engine):
    app = create_app(lambda: engine, lambda: Viewer("tester", may_edit=True))
    return TestClient(app, headers={"X-Requested-With": "test"})


@pytest.fixture
def page_at(client):
    """Fetches a page, as a tree to query by XPath."""

    return lambda path, **query: html.fromstring(client.get(path, params=query or None).raise_for_status().text)
