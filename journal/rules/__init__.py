"""The rulebook's schema, and `decide`. Pure, apart from `library`, which reads TOML."""
