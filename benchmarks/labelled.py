"""The public labelled pages, and the tasks that the classification benchmarks make of them."""

import json
import lzma
import random
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import click

from classifier.extract import read_html
from classifier.page import Example, Page
from classifier.tree import CategoryTree

MAX_TEST = 2_000

data_option = click.option(
    "--data", type=click.Path(exists=True, path_type=Path), required=True, help="Holds the .jsonl.xz files."
)


class Task(NamedTuple):
    name: str
    tree: CategoryTree
    known: list[Example]
    unseen: list[Example]


def rows(data: Path, name: str) -> list[dict]:
    """The pages that have categories, in a repeatable shuffle."""
    with lzma.open(data / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        found = [row for row in map(json.loads, lines) if row["categories"]]
    return random.Random(0).sample(found, len(found))


def examples_of(found: list[dict]) -> tuple[CategoryTree, list[Example]]:
    tree, examples = CategoryTree(), []
    for row in found:
        url = f"http://wiki.test{row['path']}" if "path" in row else row.get("url", "")
        page = read_html(row["html"]).page if "html" in row else Page.from_text(row["text"])
        examples.append(Example(Page.build(url, page.sections), tuple(map(tree.add, row["categories"]))))
    return tree, examples


def first_of_each(examples: list[Example], count: int) -> list[Example]:
    taken: Counter[int] = Counter()
    kept = []
    for example in examples:
        taken[example.categories[-1]] += 1
        if taken[example.categories[-1]] <= count:
            kept.append(example)
    return kept


def tasks(data: Path, name: str) -> Iterator[Task]:
    """Two thirds to learn from, cut to five examples a category and in full; WebKB has splits of its own."""
    found = rows(data, name)
    tree, examples = examples_of(found)
    if name == "webkb":
        both = first_of_each(examples, 400)  # the size of Fan et al.'s experiment
        yield Task("webkb, 200 a class", tree, both[::2], both[1::2])
        sides = [row["site"] in ("cornell", "texas") for row in found]
        known, unseen = (
            [it for it, side in zip(examples, sides, strict=True) if side == held] for held in (0, 1)
        )
        yield Task("webkb, unseen sites", tree, known, unseen)
    else:
        known, unseen = examples[len(examples) // 3 :], examples[: len(examples) // 3][:MAX_TEST]
        yield Task(f"{name}, 5 examples", tree, first_of_each(known, 5), unseen)
        yield Task(f"{name}, all", tree, known, unseen)
