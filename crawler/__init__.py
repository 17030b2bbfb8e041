"""The application: spider, frontier, store, directory pages and command line."""
