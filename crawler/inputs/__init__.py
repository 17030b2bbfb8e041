"""Pages that a user names on the command line: files, folders, JSON Lines, WARC files and URLs."""
