from base64 import b64encode
from datetime import UTC, datetime

import pytest

STORY = "Norvale sales fell 4% because orders slowed."
TEN = datetime(2024, 1, 2, 10, tzinfo=UTC)
XHTML = f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body><p>{STORY}</p></body></html>'


def nitf(id=7, body=f"<p>{STORY}</p>", status="usable"):
    return f"""<?xml version="1.0"?>
<!DOCTYPE nitf SYSTEM "nitf-3-4.dtd">
<nitf><head><docdata management-status="{status}"><doc-id id-string="{id}"/><date.issue norm="20240102T050000-0500"/>
</docdata></head><body><body.head><hedline><hl1>Norvale slides</hl1></hedline><byline>By a reporter</byline></body.head>
<body.content>{body}</body.content></body></nitf>"""


def g2(content=f"<inlineXML>{XHTML}</inlineXML>", version=1, meta="", kind="text"):
    return f"""<newsItem xmlns="http://iptc.org/std/nar/2006-10-01/" guid="tag:wire.example,2024:1" version="{version}">
<itemMeta><itemClass qcode="ninat:{kind}"/><provider literal="Wirely"/>{meta}
<versionCreated>2024-01-02T{9 + version}:00:00Z</versionCreated></itemMeta>
<contentMeta><subject qcode="R:NRV.N"/><headline>Norvale slides</headline></contentMeta>
<contentSet>{content}</contentSet></newsItem>"""


def newsml_1(content=XHTML):
    return f"""<NewsML><NewsItem><Identification><NewsIdentifier><ProviderId>wire.example</ProviderId>
<DateId>20240102</DateId><NewsItemId>1</NewsItemId><RevisionId>1</RevisionId></NewsIdentifier></Identification>
<NewsManagement><ThisRevisionCreated>20240102T100000+0000</ThisRevisionCreated></NewsManagement>
<NewsComponent><NewsLines><HeadLine>Norvale slides</HeadLine></NewsLines>
<NewsComponent><ContentItem><MediaType FormalName="Text"/><DataContent>{content}</DataContent></ContentItem>
</NewsComponent>
<NewsComponent><Role FormalName="Caption"/><ContentItem><DataContent><p>A pump.</p></DataContent></ContentItem>
</NewsComponent></NewsComponent></NewsItem></NewsML>"""


@pytest.mark.parametrize(
    "xml",
    [
        nitf(),
        nitf(body=f"<block><media><media-caption>A pump.</media-caption></media><p>{STORY}</p></block>"),
        nitf(body="<p><org>Norvale</org> sales&nbsp;fell <num>4%</num>\n because orders slowed.</p>"),
        g2(),
        g2(f"<inlineData>{STORY}</inlineData>"),
        g2(f"<inlineXML>{nitf()[nitf().index('<nitf') :]}</inlineXML>"),
        f"<newsMessage><itemSet>{g2(kind='picture')}{g2()}</itemSet></newsMessage>",
        newsml_1(),
        newsml_1(f"<![CDATA[<p>{STORY}</p>]]>"),
        newsml_1(nitf()[nitf().index("<nitf") :]),
    ],
)
def test_an_item_keeps_its_headline_text_and_time(items, xml):
    [document] = items("item.xml", xml)
    assert (document.title, document.text, document.published_at) == ("Norvale slides", f"Norvale slides\n{STORY}", TEN)


def test_items_that_are_joined_or_wrapped_stay_apart(items):
    assert [each.id for each in items("day.xml", nitf(1) + nitf(2))] == ["1", "2"]
    assert [each.id for each in items("day.xml", f"<export>{nitf(1)}{nitf(2)}</export>")] == ["1", "2"]


def test_a_later_version_is_a_revision_that_is_known_only_from_its_own_time(items):
    created = "<firstCreated>2024-01-02T10:00:00Z</firstCreated>"
    first, second = items("a.xml", f"<newsMessage>{g2(meta=created)}{g2(meta=created, version=2)}</newsMessage>")
    assert first.global_id == second.global_id == "tag:wire.example,2024:1"
    assert first.id != second.id
    assert (second.published_at, second.updated_at.hour, second.tickers) == (TEN, 11, ("NRV.N",))


def test_an_embargo_delays_an_item_and_a_cancelled_one_does_not_load(items, outcomes):
    [held] = items("a.xml", g2(meta="<embargoed>2024-01-02T13:30:00Z</embargoed>"))
    assert held.published_at == datetime(2024, 1, 2, 13, 30, tzinfo=UTC)
    assert outcomes("a.xml", g2(meta='<pubStatus qcode="stat:canceled"/>')) == ["withdrawn"]
    assert outcomes("a.xml", nitf(status="canceled")) == ["withdrawn"]


def test_the_declared_encoding_is_used(outcomes):
    xml = nitf(body="<p>It lost €5 million.</p>").replace('"1.0"', '"1.0" encoding="ISO-8859-15"')
    assert outcomes("a.xml", xml.encode("iso-8859-15")) == ["Norvale slides\nIt lost €5 million."]


def test_broken_xml_and_entities_of_its_own_are_refused(outcomes):
    assert outcomes("a.xml", nitf()[:-30]) == ["damaged"]
    assert outcomes("a.xml", nitf(body="<p>&a;</p>").replace('SYSTEM "nitf-3-4.dtd"', '[<!ENTITY a "b">]')) == [
        "damaged"
    ]
    assert outcomes("a.xml", g2(kind="picture")) == ["no_text"]


@pytest.mark.parametrize("id", ['7" regsrc="Wirely', "urn:wire.example:2024:7"])
def test_a_nitf_notice_names_the_item_of_another_file(items, id):
    [story], [notice] = items("a.xml", nitf(id)), items("b.xml", nitf(id, status="canceled"))
    assert notice.cancellation.global_id == story.global_id
    assert story.global_id not in (None, items("c.xml", nitf('7" regsrc="Other'))[0].global_id)


def test_a_bare_number_names_no_item_of_another_file(items):
    assert items("a.xml", nitf(7, status="canceled"))[0].cancellation is None


def test_nitf_keeps_its_subhead_and_no_mark_in_its_headline(outcomes):
    xml = nitf().replace("slides</hl1>", "hits $310<sup>2</sup> million</hl1><hl2>Orders slow</hl2>")
    assert outcomes("a.xml", xml) == [f"Norvale hits $310 million\nOrders slow\n{STORY}"]


def test_g2_may_use_uris_and_base64(outcomes):
    assert outcomes("a.xml", g2(meta='<pubStatus uri="http://cv.example/canceled"/>')) == ["withdrawn"]
    encoded = f'<inlineData encoding="base64">{b64encode(STORY.encode()).decode()}</inlineData>'
    assert outcomes("a.xml", g2(encoded)) == [f"Norvale slides\n{STORY}"]


def test_newsml_1_keeps_every_part_and_parts_its_stories(outcomes):
    def component(headline, *texts):
        content = "".join(f"<ContentItem><DataContent>{text}</DataContent></ContentItem>" for text in texts)
        return f"<NewsComponent><NewsLines><HeadLine>{headline}</HeadLine></NewsLines>{content}</NewsComponent>"

    more = "Costs rose because wages went up."
    stories = component("Norvale slides", STORY, XHTML, more) + component("Harlowe warns", more)
    found = outcomes("a.xml", f"<NewsML><NewsItem>{stories}</NewsItem></NewsML>")
    assert found == [f"Norvale slides\n{STORY}\n{more}", f"Harlowe warns\n{more}"]
