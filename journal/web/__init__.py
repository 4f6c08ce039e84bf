"""The GM's screen and the players' page."""
