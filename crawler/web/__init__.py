"""The directory as web pages: one set of templates for the static site and the live server."""
