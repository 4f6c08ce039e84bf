"""The rulebook's schema, and `decide`. All of it is pure."""
