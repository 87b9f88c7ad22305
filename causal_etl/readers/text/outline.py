"""An article's headings, each with the stretch of text that it is over."""

import re

from causal_etl.documents import Section
from causal_etl.readers.text.districts import district_headed, district_in, is_beige_book
from causal_etl.readers.text.subheads import is_usual_heading

_LABEL = re.compile(r"""["“']?[A-Z][^\n:@/>$]{2,70}(?<![.,;:])""")
_CREDIT = re.compile(r"(by|source|photo|image|editing|reporting)\b", re.I)
_PROSE = 80


def outline_of(text: str, title: str | None) -> tuple[Section, ...]:
    """In a Beige Book the section is the district."""
    by_district = is_beige_book(text)
    name = district_in(title or "") if by_district else None
    sections = [Section(start=0, name=name, heading=name)]
    start, in_body = 0, False
    lines = text.split("\n")
    for previous, line, following in zip(["", *lines], lines, lines[1:], strict=False):
        is_label = (start or not title) and _LABEL.fullmatch(line) and not _CREDIT.match(line)
        if is_label and by_district and (district := district_headed(line)):
            is_on_map = district_headed(previous) or not (len(following) > _PROSE or is_usual_heading(following))
            if not is_on_map:
                name = district
                sections.append(Section(start=start, name=name, heading=name))
        elif is_label and (is_usual_heading(line) or (in_body and len(following) > _PROSE and line.count(" ") < 9)):
            name = None if line == "National Summary" else name
            is_heading = not re.search(r"\b[a-z]{5}", line) and not line.endswith(('."', ".”"))
            sections.append(Section(start=start, name=name, heading=line if is_heading else None))
        in_body = in_body or ((start > 0 or not title) and len(line) > _PROSE)
        start += len(line) + 1
    if not any(section.name or section.heading for section in sections):
        return ()
    return tuple({section.start: section for section in sections}.values())
