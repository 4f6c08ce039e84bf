"""Carries out commands: a handler for each, in one unit of work. It returns data."""
