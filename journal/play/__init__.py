"""Writing entries: deeds, undo and corrections, and the faces that they need."""
