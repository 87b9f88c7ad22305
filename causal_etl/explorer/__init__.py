"""The explorer: server-rendered pages for searching, charting and correcting what the models found."""
