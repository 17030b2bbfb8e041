"""`webgrove serve`: the directory in a browser, with forms for all that an editor does."""
