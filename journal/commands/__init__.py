"""Each writing command as typed data, and the one parser that reads them all."""
