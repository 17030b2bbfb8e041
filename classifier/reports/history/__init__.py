"""Filing the pages of a browser history when the user has no tree of their own."""
