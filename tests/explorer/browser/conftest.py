"""Chromium on the explorer alone, or signed in as the analyst to the shared `causal-etl up --demo`."""

import shutil
import socket
import threading

import pytest
import uvicorn
from playwright.sync_api import Error, expect, sync_playwright

from causal_etl.enrich import refresh
from causal_etl.warehouse.database import connect
from tests.analysis.conftest import Warehouse

PATIENCE_MS = 120_000


@pytest.fixture(scope="module")
def chromium():
    with sync_playwright() as playwright:
        program = shutil.which("chromium")
        try:
            browser = playwright.chromium.launch(executable_path=program)
        except Error:
            if program:
                raise
            pytest.skip("needs Chromium: run .ci/install-chromium")
        expect.set_options(timeout=PATIENCE_MS)
        yield browser
        browser.close()


@pytest.fixture
def browse(chromium, app):
    """Opens a path of the explorer served alone. No script may fail, or break the page's security policy."""
    faults = []
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        serving = threading.Thread(target=server.run, args=([listener],))
        serving.start()
        try:
            with chromium.new_context(base_url=f"http://127.0.0.1:{listener.getsockname()[1]}") as context:
                context.set_default_timeout(PATIENCE_MS)
                page = context.new_page()
                page.on("pageerror", faults.append)
                page.on("console", lambda message: "Security Policy" in message.text and faults.append(message.text))
                yield lambda path: page.goto(path) and page
        finally:
            server.should_exit = True
            serving.join()
    assert faults == []


@pytest.fixture(scope="module")
def signed_in(chromium, airflow_up):
    with chromium.new_context(base_url=airflow_up.url) as context:
        context.set_default_timeout(PATIENCE_MS)
        page = context.new_page()
        page.goto("/auth/login/?next=/causal/runs")
        page.fill("#username", "analyst")
        page.fill("#password", airflow_up.password("analyst"))
        with page.expect_navigation(wait_until="commit"):
            page.keyboard.press("Enter")
        return context.storage_state()


@pytest.fixture
def open_page(chromium, airflow_up, signed_in):
    """Opens a path in a new browser profile. No page may ask anything of another site."""
    contexts, elsewhere = [], []

    def open_page(path, **options):
        context = chromium.new_context(base_url=airflow_up.url, storage_state=signed_in, **options)
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", lambda request: airflow_up.url in request.url or elsewhere.append(request.url))
        contexts.append(context)
        page = context.new_page()
        page.goto(path)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert elsewhere == []


class Demo(Warehouse):
    """The demo's warehouse, to which a test may add documents whose relations it chooses."""

    def __init__(self, engine):
        self.engine = engine
        self.run("INSERT INTO causal.models VALUES ('first', 'first', '', '', '{}') ON CONFLICT DO NOTHING")


@pytest.fixture
def demo(airflow_up):
    demo = Demo(connect(airflow_up.warehouse_url))
    yield demo
    if added := demo.column("SELECT document_id FROM causal.documents WHERE source = 'wire'"):
        demo.call(refresh.delete_documents, added)
    demo.engine.dispose()
