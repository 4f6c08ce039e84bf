"""A form for any command, read off its model, with the screen's own labels and menus on top."""
