"""The order of play: deciding it again, comparing two versions, keeping secrets."""
