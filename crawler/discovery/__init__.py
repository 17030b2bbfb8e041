"""`webgrove discover`: seeds from a few words. Nothing else in webgrove sends words to a service."""
