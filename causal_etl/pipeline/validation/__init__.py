"""Great Expectations suites on documents and relations, and the Data Docs that report them."""
