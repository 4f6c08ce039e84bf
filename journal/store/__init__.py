"""The campaign file: its events, their chain, snapshots, the index and migrations."""
