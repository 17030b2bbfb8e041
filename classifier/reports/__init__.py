"""The models behind the three reports: bots, browsing history and sites."""
