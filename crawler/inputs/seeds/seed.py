"""One line of what the user asked for."""

import textwrap
from dataclasses import dataclass
from typing import Self

from classifier.errors import InputError
from classifier.tree import SLASH, split_path
from crawler.urls import typed_url

OFF_TOPIC = "(off topic)"  # the category of an example of what is not wanted
NAME_LENGTH = 60  # of the category that a topic makes; a longer topic is its description


@dataclass(frozen=True, slots=True)
class Seed:
    url: str | None  # None defines a category by its name and description alone
    category: str = ""
    description: str = ""
    where: str = ""  # the file and line, for messages

    @classmethod
    def typed(cls, where: str, url: str, category: str = "", description: str = "") -> Self:
        try:
            path = "/".join(split_path(category))
            return cls(typed_url(url) if url.strip() else None, path, " ".join(description.split()), where)
        except InputError as error:
            raise InputError(f"{where}: {error}") from None

    @classmethod
    def of_topic(cls, text: str) -> Self:
        """The category that the option `topic` asks for."""
        text = " ".join(text.encode(errors="replace").decode().replace("\0", " ").split())
        if not any(map(str.isalnum, text)):
            raise InputError("topic needs a few words that say what is wanted, such as 'urban beekeeping'.")
        name, *rest = textwrap.wrap(text, NAME_LENGTH)
        return cls(
            None, name.rstrip(".,;:").replace("/", SLASH) + ("…" if rest else ""), text if rest else ""
        )

    @property
    def is_off_topic(self) -> bool:
        """However it is capitalised or hyphenated, and also as a folder inside another."""
        return self.category.rpartition("/")[2].casefold().replace("-", " ") == OFF_TOPIC
