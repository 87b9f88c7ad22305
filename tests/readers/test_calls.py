import json
from datetime import UTC, datetime

import pytest

from causal_models.inference.segmenting import sentences

FELL = "Sales fell 4% in the quarter because orders slowed."
ROSE = "Why did margins rise?"
RULE = "-" * 80


def heading_of(document, words):
    return [section for section in document.sections if section.start <= document.text.index(words)][-1]


@pytest.mark.parametrize(
    ("top", "first", "second"),
    [
        (
            "Norvale Inc (NYSE:NRV) Q1 2024 Earnings Call Transcript\nApril 30, 2024 5:00 PM ET\n\n"
            "Company Participants\nAnn Vale - CEO\nBo de Wit - CFO",
            "Ann Vale\n",
            "Q - Bo de Wit\n",
        ),
        (
            "Refinitiv StreetEvents Event Transcript\n\nQ1 2024 Norvale Inc Earnings Call\nAPRIL 30, 2024 / 9:00PM GMT",
            f"{RULE}\nAnn Vale,  Norvale Inc - CEO & President    [2]\n{RULE}\n",
            f"{RULE}\nBo de Wit,  Big Bank, Research Division - Analyst    [3]\n{RULE}\n",
        ),
        (
            "Norvale Inc (NRV -1.2%) Q1 2024 Earnings Call\nApr 30, 2024, 5:00 p.m. ET",
            "Ann Vale -- Chief Executive Officer\n\n",
            "Bo de Wit -- Big Bank -- Analyst\n\n",
        ),
        (
            "Norvale Inc First Quarter 2024 Results Conference Call, April 30, 2024 at 5 PM ET",
            "Ann Vale: ",
            "Bo de Wit: ",
        ),
        (
            "Norvale Inc - Q1 2024 Earnings Call\nEvent Date/Time: 30-Apr-2024 21:00 GMT",
            "ANN VALE, CEO, NORVALE INC: ",
            "Bo de Wit\nAnalyst, Big Bank\n",
        ),
    ],
)
def test_a_transcript_has_its_company_time_and_speakers(items, top, first, second):
    text = f"{top}\n\nOperator\nWelcome to the call.\n\n{first}{FELL}\n\nQuestions and Answers\n\n{second}{ROSE}\n"
    [call] = items("call.txt", text)
    assert (call.filing.company, call.published_at) == ("Norvale Inc", datetime(2024, 4, 30, 21, tzinfo=UTC))
    assert call.tickers == (("NRV",) if "NRV" in top else ())
    assert heading_of(call, FELL).heading == "Ann Vale"
    assert (heading_of(call, ROSE).heading, heading_of(call, ROSE).name) == ("Bo de Wit", "Q&A")
    assert {FELL, ROSE} <= set(call.text.split("\n"))


@pytest.mark.parametrize(
    "fields",
    [
        {"transcript": [{"name": "Ann Vale", "speech": [FELL]}, {"name": "Bo de Wit", "speech": [ROSE]}]},
        {
            "transcript": [
                {"speaker": "Ann Vale", "title": "CEO", "content": FELL},
                {"speaker": "Bo de Wit", "content": ROSE},
            ]
        },
        {"prepared_remarks": [{"speaker": "Ann Vale", "text": FELL}], "qa": [{"speaker": "Bo de Wit", "text": ROSE}]},
        {
            "transcript": "Unparsed.",
            "split": [{"speaker": "Ann Vale", "text": FELL}, {"speaker": "Bo de Wit", "text": ROSE}],
        },
        {"content": f"Operator: Welcome to the call.\nAnn Vale: {FELL}\nBo de Wit: {ROSE}"},
    ],
)
@pytest.mark.parametrize("wrap", [lambda call: call, lambda call: [call], lambda call: {"data": [call]}])
def test_a_transcript_in_json_is_one_document(items, unread, fields, wrap):
    content = json.dumps(wrap({"symbol": "NRV", "date": "2024-04-30T21:00:00Z", **fields}))
    [call] = items("call.json", content)
    assert (call.tickers, call.published_at, call.title) == (("NRV",), datetime(2024, 4, 30, 21, tzinfo=UTC), None)
    assert [heading_of(call, words).heading for words in (FELL, ROSE)] == ["Ann Vale", "Bo de Wit"]
    assert {FELL, ROSE} <= set(call.text.split("\n"))
    assert not unread("call.json", content)


@pytest.mark.parametrize(
    "top",
    [
        "Norvale Inc (NRV 0.5%)\nQ1 2024 Earnings Call\nApr 30, 2024, 5:00 p.m. ET",
        "Norvale Inc NasdaqGS:NRV\nFQ1 2024 Earnings Call Transcripts\nTuesday, April 30, 2024 9:00 PM GMT",
        "Earnings Call Transcript\nCompany: Norvale Inc\nTicker: NRV\nDate: 2024-04-30\nTime: 17:00 EDT",
        "Edited Transcript of NRV earnings conference call 30-Apr-24 9:00pm GMT\nQ1 2024 Norvale Inc Earnings Call",
    ],
)
def test_the_company_and_time_may_be_spread_over_the_top_lines(items, top):
    [call] = items("call.txt", f"{top}\n\nOperator\nWelcome to the call.\n\nAnn Vale\n{FELL}")
    assert (call.filing.company, call.tickers) == ("Norvale Inc", ("NRV",))
    assert call.published_at == datetime(2024, 4, 30, 21, tzinfo=UTC)


def test_an_articles_quotations_do_not_replace_its_text(outcomes):
    record = {"body": FELL, "quotes": [{"speaker": "Ann Vale", "text": ROSE}]}
    assert outcomes("a.json", json.dumps(record)) == [FELL]


def test_a_turn_that_starts_small_is_a_sentence_of_its_own(items):
    small = "orders rose on pricing."
    text = f"Operator\nWelcome to the call.\n\nAnn Vale\n{small}"
    turns = [{"speaker": "Operator", "text": "Welcome to the call."}, {"speaker": "Ann Vale", "text": small}]
    for [call] in (items("a.txt", text), items("a.json", json.dumps({"transcript": turns}))):
        assert [call.text[start:end] for start, end in sentences(call.text)][-1] == small
        assert heading_of(call, small).heading == "Ann Vale"


def test_a_row_for_each_turn_has_its_speaker_and_company(items):
    [turn] = items("turns.csv", f"company,speaker,title,text\nNorvale Inc,Ann Vale,Chief Executive Officer,{FELL}\n")
    assert (turn.text, turn.sections[0].heading, turn.filing.company) == (FELL, "Ann Vale", "Norvale Inc")


def test_calls_that_are_joined_stay_apart(items):
    calls = [
        f"Norvale Inc Q{quarter} 2024 Earnings Call\n{day}, 2024\n\nOperator\nWelcome, all.\n\nAnn Vale\n{FELL}\n"
        for quarter, day in [(1, "April 30"), (2, "July 30")]
    ]
    assert [each.published_at.month for each in items("calls.txt", "\n".join(calls))] == [4, 7]


def test_a_story_about_a_call_is_no_transcript(items):
    [story] = items("a.txt", f"Norvale Q1 Earnings Call Disappoints\n{FELL}\nWeak Orders\n{FELL}\nBright Spots\n{ROSE}")
    assert story.filing is None
    assert story.title == "Norvale Q1 Earnings Call Disappoints"


def test_headlines_about_calls_are_no_transcript(items):
    headlines = [f"{name} Q1 2024 Earnings Call Transcript" for name in ("Norvale", "Harlowe", "Vex")]
    assert len(items("a.txt", "\n".join([*headlines, "Oil Prices Fall", "Steel makers gain on new orders"]))) == 5


def test_a_notice_of_a_call_is_no_transcript(items):
    contacts = "Ann Vale, Investor Relations\nBo de Wit, Media\nThe company makes pumps and valves."
    [notice] = items("a.txt", f"Norvale Q1 2024 Earnings Call\nThe call will be held next week.\n{contacts}")
    assert not any(section.heading == "Bo de Wit" for section in notice.sections)
