"""Readers of calendars: our own TOML, Fantasy Calendar's JSON, and Simple Calendar's."""
