"""Answers for a doubting player: one roll, one fate, the dice and the chain."""
