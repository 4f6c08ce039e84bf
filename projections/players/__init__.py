"""The one filter between the record and the players."""
