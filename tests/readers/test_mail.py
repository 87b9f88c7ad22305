import random
import re
from datetime import UTC, datetime
from email.message import EmailMessage

import pytest

from causal_etl.readers import limits

STORY = "Sales fell €4 million because orders slowed."


def mail(subject="Norvale slides", body=STORY, **content):
    message = EmailMessage()
    message["From"], message["To"] = "Morning Brief <brief@wire.example>", "reader@fund.example"
    message["Subject"], message["Date"] = subject, "Tue, 02 Jan 2024 10:00:00 -0500"
    message.set_content(body, **content)
    return message


def mbox(*messages):
    return b"".join(b"From MAILER-DAEMON Tue Jan  2 15:00:00 2024\n" + bytes(each) + b"\n" for each in messages)


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-15", "windows-1252"])
@pytest.mark.parametrize("transfer", ["base64", "quoted-printable", "8bit"])
def test_a_mail_is_its_subject_date_and_decoded_text(items, charset, transfer):
    content = bytes(mail("Société slides", charset=charset, cte=transfer))
    for saved in (content, content.replace(b"\n", b"\r\n")):
        [document] = items("saved", saved)
        assert document.text == f"Société slides\n{STORY}"
        assert (document.published_at, document.publisher) == (datetime(2024, 1, 2, 15, tzinfo=UTC), "Morning Brief")


@pytest.mark.parametrize("line_end", [b"\r", b"\r\n", b" \n"])
def test_line_ends_do_not_spoil_the_decoding(outcomes, line_end):
    story = " ".join([STORY] * 3)
    message = mail(body=story, cte="quoted-printable")
    for content in (bytes(message), mbox(message)):
        saved = re.sub(rb"(?<!\n)\n" if b" " in line_end else rb"\n", line_end, content)
        assert outcomes("saved", saved) == [f"Norvale slides\n{story}"]


def test_a_newsletter_is_read_once_without_its_footer(outcomes):
    message = mail(body="View this email in your browser: https://wire.example/1")
    message.add_alternative(
        f"<div style='display:none'>Preview</div><table><tr><td><p>{STORY}</p><p>Users unsubscribed as fees rose.</p>"
        "<p>This email was sent to reader@fund.example. <a href='x'>Unsubscribe</a></p></td></tr></table>",
        subtype="html",
    )
    assert outcomes("a.eml", bytes(message)) == [f"Norvale slides\n{STORY}\nUsers unsubscribed as fees rose."]


def test_a_forwarded_story_keeps_its_words_and_no_address(items):
    body = (
        "Ask desk@fund.example about this.\n\n---------- Forwarded message ---------\nFrom: Wire <a@wire.example>\n"
        "Date: Mon, Jan 1, 2024\nSubject: Norvale slides\nTo: <reader@fund.example>\n\n"
        "> Norvale <https://wire.example/nrv> said that sales fell because\n> orders slowed.\n"
    )
    message = mail("Fwd: RE: Norvale slides", body)
    message["Message-ID"] = "<reader@fund.example>"
    [document] = items("a.eml", bytes(message))
    assert (
        document.text
        == "Norvale slides\nAsk [address] about this.\nNorvale said that sales fell because orders slowed."
    )
    assert "@" not in repr(document)


def test_attachments_are_documents_of_their_own(items):
    message = mail()
    message.add_attachment("Harlowe rose because steel prices fell.", filename="note.txt")
    message.add_attachment(b"\x89PNG" + bytes(100), maintype="image", subtype="png", filename="logo.png")
    message.add_attachment(mail("Vex gains", "Vex rose because the rains came."))
    found = items("a.eml", bytes(message))
    assert [each.text for each in found] == [
        f"Norvale slides\n{STORY}",
        "Harlowe rose because steel prices fell.",
        "Vex gains\nVex rose because the rains came.",
    ]
    assert len({each.id for each in found}) == 3
    assert {each.published_at.hour for each in found} == {15}


def test_a_mailbox_splits_only_between_messages(outcomes):
    first = mail(body="Costs rose.\n\nFrom the start of 2024 they fell.\n\n>From May they rose.")
    first["Message-ID"] = "<1@wire.example>"
    assert outcomes("inbox", mbox(first, mail("Second"), first)) == [
        "Norvale slides\nCosts rose.\nFrom the start of 2024 they fell.\nFrom May they rose.",
        f"Second\n{STORY}",
    ]


def test_one_bad_message_spares_the_rest(outcomes, monkeypatch):
    monkeypatch.setattr(limits, "TEXT_BYTES", 2000)
    cut = mail()
    cut.add_alternative(f"<p>{STORY}</p>", subtype="html")
    found = outcomes("a.mbox", mbox(mail(body="word " * 1000), bytes(cut)[:-80], mail()))
    assert found == ["too_large", "damaged", f"Norvale slides\n{STORY}"]


def test_messages_within_messages_end(outcomes):
    message = mail()
    for _ in range(8):
        outer = mail()
        outer.add_attachment(message)
        message = outer
    assert outcomes("a.eml", bytes(message))[-1] == "too_deep"


@pytest.mark.parametrize(
    ("header", "hour"),
    [
        ("Date: Tue, 2 Jan 2024 10:00:00 -0000", 10),
        ("Date: Tue, 2 Jan 2024 10:00:00 +0100 (CET)", 9),
        ("Sent: Tuesday, January 2, 2024 10:00 AM", 15),
        ("Date: soon\nReceived: from a by b;\n Tue, 2 Jan 2024 10:00:00 -0800", 18),
    ],
)
def test_a_mail_is_dated_when_it_was_sent(items, header, hour):
    [document] = items("a.txt", f"From: <<odd\n{header}\nSubject: News\n\n{STORY}", timezone="America/New_York")
    assert document.published_at == datetime(2024, 1, 2, hour, tzinfo=UTC)


def test_any_mailbox_gives_back_its_messages(items):
    chance = random.Random(0)
    words = ["From", "the", "café", "=20", "--", "and", "€5", "Subject:", "rose", "because", "it"]
    bodies = [f"It and the {' '.join(chance.choices(words, k=chance.randint(1, 60)))} end." for _ in range(30)]
    messages = [mail("News", body, cte=chance.choice(["base64", "quoted-printable"])) for body in bodies]
    assert [each.text for each in items("a.mbox", mbox(*messages))] == [f"News\n{body}" for body in bodies]
