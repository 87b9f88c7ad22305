"""What a relation is about, and which story and statement it belongs to."""
