"""Events as sentences, for the terminal, the page and the chronicle alike."""
