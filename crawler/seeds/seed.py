"""One line of what the user asked for."""

from dataclasses import dataclass
from typing import Self

from classifier.errors import InputError
from classifier.tree import split_path
from crawler.urls import typed_url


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
