"""Answers for a doubting player: one roll, one fate, the dice, the chain, the odds."""
