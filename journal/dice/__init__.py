"""Notation, slots and sources of faces."""
