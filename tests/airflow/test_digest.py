"""The DAG `causal_digest`, with Airflow's SMTP notifier and a real mail server on loopback."""

import json
from datetime import UTC, datetime
from email import message_from_bytes, policy
from smtplib import SMTPDataError
from types import SimpleNamespace

import lxml.html
import pytest
from aiosmtpd.controller import Controller

from causal_etl.airflow.local.dag_run import run_dag
from causal_etl.airflow.local.ports import LOOPBACK, free_port
from causal_etl.analysis import watch_lists
from tests.analysis.conftest import Warehouse

MARKUP = "<script>alert(1)</script> & {{ 7 * 7 }} {% raw %}"


class Inbox:
    def __init__(self):
        self.mail, self.reply = [], "250 OK"

    async def handle_DATA(self, server, session, envelope):
        if self.reply.startswith("250"):
            self.mail.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
        return self.reply


@pytest.fixture
def inbox(monkeypatch):
    server = Controller(Inbox(), hostname=LOOPBACK, port=free_port())
    server.start()
    extra = {"disable_ssl": True, "disable_tls": True}
    connection = {"conn_type": "smtp", "host": LOOPBACK, "port": server.port, "extra": extra}
    notifier = {"class": "airflow.providers.smtp.notifications.smtp.SmtpNotifier", "from_email": "news@example.com"}
    monkeypatch.setenv("AIRFLOW_CONN_SMTP_DEFAULT", json.dumps(connection))
    monkeypatch.setenv("CAUSAL_ETL_DIGEST_NOTIFIER", json.dumps(notifier | {"to": "all@example.com"}))
    yield server.handler
    server.stop()


@pytest.fixture
def warehouse(engine):
    warehouse = Warehouse(engine)
    for name, member in (("Planes {{ 7 * 7 }}", "company:BA"), ("Trade", "topic:tariffs"), ("Quiet", "commodity:gold")):
        warehouse.call(watch_lists.save, name, [member])
    warehouse.call(watch_lists.set_recipients, 1, ["one@example.com", "two@example.com"])
    marked = "{Boeing shares fell} on [tariffs], says Zoë's "
    document = warehouse.load(marked + "X" * len(MARKUP), url="https://example.com/boeing")
    warehouse.run("UPDATE causal.documents SET text = replace(text, :old, :new)", old="X" * len(MARKUP), new=MARKUP)
    warehouse.extract(document, marked + "X" * len(MARKUP), metric="share_price", at=datetime.now(UTC))
    return warehouse


@pytest.mark.slow
def test_the_dag_mails_each_list_that_has_news_and_article_text_stays_text(warehouse, inbox):
    run_dag("causal_digest", warehouse.engine)
    (_, trade), (_, planes) = mail = sorted(inbox.mail, key=lambda one: one[0])
    assert [to for to, _ in mail] == [["all@example.com"], ["one@example.com", "two@example.com"]]
    assert planes["Subject"] == "Planes {{ 7 * 7 }}: 1 story, 1 with a new cause"
    assert trade["Subject"].startswith("Trade")
    page = lxml.html.fromstring(planes.get_body().get_content())
    assert page.findtext(".//blockquote") == f"Boeing shares fell on tariffs, says Zoë's {MARKUP}"
    assert page.xpath("//a/@href | //script") == ["https://example.com/boeing"]


def test_a_retry_sends_what_the_server_refused_and_nothing_twice(warehouse, inbox, monkeypatch):
    from causal_etl.airflow import digest_tasks

    monkeypatch.setattr(digest_tasks, "get_current_context", lambda: {"dag_run": SimpleNamespace(run_id="today")})
    inbox.reply = "451 Try later"
    with pytest.raises(SMTPDataError):
        digest_tasks.send.function(1)
    inbox.reply = "250 OK"
    for _ in range(2):
        digest_tasks.send.function(1)
    assert len(inbox.mail) == 1
