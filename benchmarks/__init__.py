"""Timings, through the interfaces that users call. `make bench` prints them."""
