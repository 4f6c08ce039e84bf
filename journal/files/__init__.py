"""The files that people bring: text, tables and scripts."""
