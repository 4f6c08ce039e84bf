"""Frozen events: deeds, dice, outcomes, and the record's own bookkeeping."""
