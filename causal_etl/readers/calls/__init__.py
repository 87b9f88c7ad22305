"""Transcripts of earnings calls, in whatever format they come."""
