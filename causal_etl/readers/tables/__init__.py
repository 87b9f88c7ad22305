"""Records in rows: CSV, workbooks, Parquet and JSON."""
