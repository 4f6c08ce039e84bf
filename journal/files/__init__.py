"""The files that people bring: text, tables, scripts, rulebooks and stat blocks."""
