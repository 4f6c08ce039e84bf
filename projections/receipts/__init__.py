"""The players' receipt: how its pages are written, and how they are checked."""
