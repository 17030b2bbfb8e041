"""One line of what the user asked for."""

import logging
import re
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple, Self

from classifier.errors import InputError
from classifier.tree import SLASH, split_path
from crawler.messages import counted
from crawler.urls import typed_url

logger = logging.getLogger(__name__)

OFF_TOPIC = "(off topic)"  # the category of an example of what is not wanted
NAME_LENGTH = 60  # of the category that a topic makes; a longer topic is its description
SHOWN = 5  # skipped bookmarks that are named; the rest are counted

_NO_PAGE = re.compile(r"\s*(?:javascript|place|about|data|chrome|edge):", re.IGNORECASE)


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


class Bookmark(NamedTuple):
    """One entry of a program's export."""

    where: str
    url: str
    folders: tuple[str, ...] = ()


def usable(bookmarks: Iterable[Bookmark]) -> list[Seed]:
    """Nobody typed these, so one that cannot be crawled is skipped. Bookmarklets go without a word."""
    seeds, faults = [], []
    for where, url, folders in bookmarks:
        if url.strip() and not _NO_PAGE.match(url):
            try:
                path = "/".join(name.replace("/", SLASH) for name in folders)
                seeds.append(Seed.typed(where, url, path.encode(errors="replace").decode()))
            except InputError as error:
                faults.append(error)
    for fault in faults[:SHOWN]:
        logger.warning("Skipped %s", fault)
    if len(faults) > SHOWN:
        logger.warning("Skipped %s.", counted(len(faults) - SHOWN, "more bookmark"))
    return seeds
