"""What analysts do with the warehouse."""
