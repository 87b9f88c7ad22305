"""What only the papers' experiments need."""
