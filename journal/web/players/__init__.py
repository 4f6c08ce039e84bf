"""The players' page. All that it reads comes through the players' filter."""
