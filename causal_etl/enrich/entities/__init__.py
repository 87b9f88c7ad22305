"""The companies and other things that a span names."""
