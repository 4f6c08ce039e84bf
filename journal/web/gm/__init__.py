"""The GM's screen. It holds no rule: all that it shows and does goes through the API."""
