"""The present, as a fold over events. Nothing here consults a rulebook."""
