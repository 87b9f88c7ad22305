"""Takes in financial news and filings, and loads what caused what into Postgres."""
