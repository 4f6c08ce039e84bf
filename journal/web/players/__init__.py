"""The players' page. Nothing here can name a secret."""
