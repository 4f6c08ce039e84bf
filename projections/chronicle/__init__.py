"""The campaign as a story to publish."""
