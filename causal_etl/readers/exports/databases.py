"""Tells a database's export by its wording, which is the same whether it was saved as text, HTML, RTF, Word or PDF."""

import re

COUNTER = r"(?:FOCUS - )?[\d,]+ of [\d,]+ (?i:documents?)"
SUMMARY_LINE = r"([^\n]{2,100}?), (?:(\d\d?:\d\d[ A-Z]*), )?(\d\d? \w+ \d{4}), ([\d,]+ words),.*\(English\)"
ACCESSION = r"Document ((?=[A-Za-z]*\d)[A-Za-z0-9]{6,})"

# Every pattern of a database must start a line.
_SIGNS = [
    ("nexis", [COUNTER + r"\s*$"]),
    ("nexis", [r"Job Number:\s*\d", r"Documents? \(\d+\)\s*$"]),
    ("nexis", [r"(?i:Length|Load-Date):\s*\w", r"End of Document\s*$"]),
    ("nexis", [r"(?i:Length):\s*[\d,]+\s+words", r"Body\s*$|LOAD-DATE:"]),
    ("factiva", [r"HD:?\s", r"PD:?\s+\w+\W{1,2}\w+\W{1,2}\d{2}", r"(SN|WC|LP|TD|AN):?\s"]),
    ("factiva", [r"[\d,]+ words\s*$", ACCESSION + r"\s*$"]),
    ("factiva", [ACCESSION + r"\s*$", SUMMARY_LINE]),
    ("foreign", [r"Do[ck]umento? (?=[A-Za-z]*\d)\w{12,}\s*$", r"[\d.,]+ (Wörter|mots|palabras|parole|palavras)\s*$"]),
    ("foreign", [r"(Dokument \d+ von \d+|Ende des Dokuments|Fin du document)\s*$"]),
]


def database_of(text: str) -> str | None:
    text = text.replace("\xa0", " ")
    for name, signs in _SIGNS:
        if all(re.search(rf"^[^\S\n]*+(?:{sign})", text, re.M) for sign in signs):
            return name
    return None
