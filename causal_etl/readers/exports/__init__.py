"""Downloads from the news databases Factiva and Nexis, which put many articles in one file."""
