"""What webgrove can tell beside a directory: bots, browsing history, sites and methods."""
