"""SEC filings: full submissions, HTML, inline XBRL and plain text."""
