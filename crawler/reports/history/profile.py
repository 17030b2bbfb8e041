"""Which categories the user counts as productive."""

from collections.abc import Iterable, Iterator
from enum import StrEnum
from pathlib import Path

from classifier.errors import InputError
from classifier.tree import CategoryTree
from crawler.inputs.spreadsheets import read_rows


class Rating(StrEnum):
    PRODUCTIVE = "productive"
    NEUTRAL = "neutral"
    UNPRODUCTIVE = "unproductive"


Profile = dict[str, Rating]  # by path; a category without a rating has its parent's

_SYNONYMS = {"yes": Rating.PRODUCTIVE, "no": Rating.UNPRODUCTIVE, "": Rating.NEUTRAL}


def build_profile(
    tree: CategoryTree, file: Path | None, productive: Iterable[str], unproductive: Iterable[str]
) -> Profile:
    """The options overrule the file."""
    options = [
        (f"--{rating}", name, rating)
        for rating, lists in ((Rating.PRODUCTIVE, productive), (Rating.UNPRODUCTIVE, unproductive))
        for names in lists
        for name in _split(names, tree)
    ]
    return _resolve(tree, _read(file) if file else ()) | _resolve(tree, options)


def rating_of(category: str, profile: Profile) -> Rating:
    while category and category not in profile:
        category = category.rpartition("/")[0]
    return profile.get(category, Rating.NEUTRAL)


def _split(names: str, tree: CategoryTree) -> list[str]:
    """A list with commas, unless the whole of it is one category's name."""
    try:
        tree.find(names)
    except InputError:
        return [name.strip() for name in names.split(",") if name.strip()]
    return [names]


def _read(file: Path) -> Iterator[tuple[str, str, Rating]]:
    columns = {"category": ("topic",), "rating": ("productive", "productivity")}
    for where, cells in read_rows(file, columns, required=columns):
        word = cells["rating"].lower()
        try:
            yield where, cells["category"], _SYNONYMS.get(word) or Rating(word)
        except ValueError:
            raise InputError(f"{where}: {word[:40]!r} is no rating. Expected {', '.join(Rating)}.") from None


def _resolve(tree: CategoryTree, ratings: Iterable[tuple[str, str, Rating]]) -> Profile:
    profile: Profile = {}
    for where, name, rating in ratings:
        try:
            path = tree.path(tree.find(name))
        except InputError as error:
            raise InputError(f"{where}: {error}") from None
        if profile.setdefault(path, rating) != rating:
            raise InputError(f"{where}: {path} is rated both {profile[path]} and {rating}. Keep one.")
    return profile
