"""Where the browsing time went: reading histories, filing their pages, and reporting."""
