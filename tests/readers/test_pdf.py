import textwrap

import pytest

LEFT = (
    "Contacts said that sales fell in the spring because customers had put off large purchases, and that the "
    "weakness spread from retail to manufacturing as the quarter went on, while hiring slowed because"
)
RIGHT = (
    "firms in New York could not find skilled workers at the wages they were willing to pay, and most of them "
    "expect no change in the months ahead unless interest rates come down again."
)


def pdf(*pages, trailer="", matrix="1 0 0 1 0 0"):
    """Each page is a list of (x, y, size, text), drawn in that order."""
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for page in pages:
        drawn = f"{matrix} cm\n" + "\n".join(f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in page)
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects)} 0 R>>")
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects[1] = f"<</Type/Pages/MediaBox[0 0 800 800]/Kids[{kids}]/Count {len(pages)}>>"
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, start=1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF\n"


def column(x, text):
    return [(x, 700 - 12 * row, 10, line) for row, line in enumerate(textwrap.wrap(text, 45))]


@pytest.mark.parametrize("matrix", ["1 0 0 1 0 0", "0 1 -1 0 800 0"], ids=["upright", "sideways"])
@pytest.mark.parametrize("order", [lambda run: run[0], lambda run: -run[0], lambda run: -run[1]])
def test_columns_are_read_in_order_however_they_were_drawn(items, order, matrix):
    runs = sorted(column(50, LEFT) + column(300, RIGHT), key=order)
    [document] = items("a.pdf", pdf([(50, 750, 20, "Regional conditions in the spring quarter"), *runs], matrix=matrix))
    assert document.title == "Regional conditions in the spring quarter"
    assert document.text == f"{document.title}\n{LEFT} {RIGHT}"


def test_a_sentence_crosses_pages_without_running_headers_numbers_or_tables(items):
    def page(number, runs):
        return [(50, 780, 10, "Acme quarterly review"), *runs, (300, 30, 10, str(number))]

    table = [(50, 600, 10, "Net sales"), (300, 600, 10, "1,945"), (400, 600, 10, "1,530")]
    hyphenated = [(50, 700, 10, "Costs rose as the pace of manu-"), (50, 688, 10, "facturing slowed.")]
    [document] = items("a.pdf", pdf(page(1, column(50, LEFT)), page(2, column(50, RIGHT) + table), page(3, hyphenated)))
    assert document.text == f"Acme quarterly review\n{LEFT} {RIGHT}\nCosts rose as the pace of manufacturing slowed."


def test_scanned_encrypted_and_damaged_files_give_their_reason(outcomes):
    locked = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"
    assert outcomes("a.pdf", pdf([], [])) == ["no_text"]
    assert outcomes("a.pdf", pdf(column(50, LEFT), trailer=locked)) == ["encrypted"]
    assert outcomes("a.pdf", pdf(column(50, LEFT))[:100]) == ["damaged"]
