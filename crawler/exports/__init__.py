"""The directory in other tools' formats. A module for each, with a generator named `write`.

That of `site` yields files, as names with their text. The others yield the pieces of one file.
"""

FORMATS = ("site", "csv", "jsonl", "bookmarks", "skos")
