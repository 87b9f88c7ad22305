"""Which texts are revisions of one document, and in what order."""
