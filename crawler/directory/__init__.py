"""Reading and editing a directory."""
