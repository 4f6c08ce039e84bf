"""The campaign as files: the rolls, the record, a script, and the chronicle."""
