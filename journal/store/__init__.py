"""The campaign file: events, their chain, snapshots and the index."""
