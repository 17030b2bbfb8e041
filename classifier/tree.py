"""The tree of categories. Ids never move; a path is derived from them."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

from classifier.errors import InputError

ROOT = 0  # the parent of the top categories; not a category itself
SLASH = "\u2215"  # stands for "/" inside a name
MAX_DEPTH = 50

Origin = Literal["given", "grown"]


@dataclass(frozen=True, slots=True)
class Category:
    id: int
    parent: int
    name: str
    description: str = ""
    origin: Origin = "given"


def split_path(path: str) -> list[str]:
    """The names in a path as a user typed it, without stray spaces and slashes."""
    names = [name for part in path.split("/") if (name := " ".join(part.split()))]
    if len(names) > MAX_DEPTH:
        raise InputError(f"The category {path[:60]!r}… is more than {MAX_DEPTH} levels deep.")
    return names


class CategoryTree:
    def __init__(self, categories: Iterable[Category] = ()) -> None:
        self._categories: dict[int, Category] = {}
        self._children: defaultdict[int, dict[str, int]] = defaultdict(dict)
        for category in categories:
            self.insert(category)

    def __iter__(self) -> Iterator[Category]:
        """Every category, each before its children."""
        return (self._categories[id] for id in self.subtree(ROOT)[1:])

    def __len__(self) -> int:
        return len(self._categories)

    def __contains__(self, id: object) -> bool:
        return id in self._categories

    def __getitem__(self, id: int) -> Category:
        return self._categories[id]

    def insert(self, category: Category) -> None:
        self._categories[category.id] = category
        self._children[category.parent][category.name.casefold()] = category.id

    def add(self, path: str) -> int:
        """The id of the category at this path, which is created with its parents if need be."""
        id = ROOT
        for name in split_path(path):
            if self.child(id, name) is None:
                self.insert(Category(max(self._categories, default=ROOT) + 1, id, name))
            id = self._children[id][name.casefold()]
        return id

    def child(self, parent: int, name: str) -> int | None:
        """Names that differ only in case are one name."""
        return self._children[parent].get(name.casefold())

    def find(self, path: str) -> int:
        """The id of an existing category, given its path or, if that is unique, the end of its path."""
        wanted = "/".join(split_path(path)).casefold()
        paths = {category.id: self.path(category.id).casefold() for category in self}
        found = [id for id in paths if paths[id] == wanted]
        found = found or [id for id in paths if paths[id].endswith("/" + wanted)]
        if len(found) > 1:
            raise InputError(f"{path!r} could be {' or '.join(map(self.path, found))}. Give the whole path.")
        if not found:
            tops = ", ".join(self[id].name for id in self.children(ROOT)[:10]) or "none"
            raise InputError(f"There is no category {path!r}. The top categories are: {tops}.")
        return found[0]

    def children(self, id: int) -> list[int]:
        return list(self._children[id].values())

    def lineage(self, id: int) -> list[int]:
        """The ids from a top category down to this one."""
        return [] if id == ROOT else [*self.lineage(self[id].parent), id]

    def subtree(self, id: int) -> list[int]:
        """This id and all below it, each before its children."""
        return [id, *(below for child in self.children(id) for below in self.subtree(child))]

    def path(self, id: int) -> str:
        return "/".join(self[step].name for step in self.lineage(id))
