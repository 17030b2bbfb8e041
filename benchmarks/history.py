"""How well `webgrove history` files a page of which it knows only a few words.

The words are the start of a Wikipedia article, as long as a title. The user's tree has eight subjects with
ten examples each; articles on any other subject should come out as off topic.
"""

import json
import lzma
import random
from pathlib import Path

import click

from classifier.documents import read_document
from classifier.page import Example, Page, Section
from classifier.reports.history.general import GeneralModel
from classifier.reports.history.stubs import stub_page
from classifier.reports.history.titles import TitleModel
from classifier.tables import open_table
from classifier.tree import CategoryTree

EXAMPLES = 10
WORDS = 12

# A part of Wikipedia's category paths, and the built-in category that answers to it.
SUBJECTS = {
    "Sports": "Leisure/Sport",
    "Food and drink": "Personal/Food",
    "Health and medicine": "Personal/Health",
    "Music": "Leisure/Music",
    "Films": "Leisure/Video",
    "Physics": "Learning/Science",
    "Computer and Video games": "Leisure/Games",
    "Ancient History": "Learning/Reference",
}


def articles(data: Path) -> list[tuple[Page, str | None]]:
    found = []
    with lzma.open(data / "wikipedia.jsonl.xz", "rt", encoding="utf-8") as lines:
        for article in map(json.loads, lines):
            paths = " ".join(article["categories"]).replace("_", " ")
            subject = next((name for name in SUBJECTS if name in paths), None)
            found.append((read_document(article["html"].encode()).page, subject))
    return random.Random(0).sample(found, len(found))


def report(name: str, filed: list[str | None], truths: list[str | None]) -> None:
    wanted = [(path, truth) for path, truth in zip(filed, truths, strict=True) if truth]
    right = sum(path == truth for path, truth in wanted) / len(wanted)
    unfiled = sum(path is None for path, _ in wanted) / len(wanted)
    wrong = 1 - right - unfiled
    print(f"{name}: of {len(wanted)}, {right:.0%} right, {unfiled:.0%} not filed, {wrong:.0%} wrong")


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
@click.option("--table", "table_name", default="english")
def main(data: Path, table_name: str) -> None:
    table, tree = open_table(table_name), CategoryTree()
    examples, stubs, truths = [], [], []
    for page, subject in articles(data):
        if subject and sum(example.categories == (tree.add(subject),) for example in examples) < EXAMPLES:
            examples.append(Example(page, (tree.add(subject),)))
        else:
            stubs.append(stub_page("", " ".join(page.sections[Section.FIRST_PARAGRAPH].split()[:WORDS])))
            truths.append(subject)
    report(
        "Built-in tree", GeneralModel(table).file(stubs, [""] * len(stubs)), list(map(SUBJECTS.get, truths))
    )
    model = TitleModel(examples, tree, table)
    filed = [category and tree.path(category) for category in model.file(stubs)]
    report("The user's tree", filed, truths)
    strays = [path is not None for path, truth in zip(filed, truths, strict=True) if not truth]
    print(
        f"Of {len(strays):,} on other subjects, {sum(strays) / len(strays):.0%} were filed in the user's tree"
    )


if __name__ == "__main__":
    main()
