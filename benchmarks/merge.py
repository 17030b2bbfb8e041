"""Time `webgrove merge` on made-up workers' files."""

import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np

from classifier.extract.duplicates import fingerprint
from classifier.page import Page, Section
from crawler.items import ELSEWHERE, Candidate, Visit
from crawler.store import frontier
from crawler.store.categories import given_category, load_tree
from crawler.store.database import Database, open_database, transaction
from crawler.store.seeds import add_example
from crawler.store.visits import add_fingerprint, add_page
from crawler.urls import url_key

TOPICS, EXAMPLES, HOSTS = 8, 40, 2_000
WORDS, LINKS = 400, 40  # a page
COPIES = 49  # one page in so many repeats its neighbour, which another worker has
SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
VOCABULARY = np.array([a + b + c for a in SYLLABLES for b in SYLLABLES for c in SYLLABLES[:5]])


def address(number: int) -> tuple[int, str, str]:
    host = f"site{number % HOSTS}.test"
    return url_key(url := f"http://{host}/articles/{number}"), url, host


def page(number: int, url: str) -> Page:
    number -= number > EXAMPLES and number % COPIES == 0
    chance = np.random.default_rng(number)
    own = chance.zipf(1.3, WORDS) % 1_000 + number % TOPICS * 1_000
    words = VOCABULARY[np.where(chance.random(WORDS) < 0.5, own, chance.integers(8_000, 24_000, WORDS))]
    return Page.build(url, {Section.TITLE: " ".join(words[:4]), Section.BODY: " ".join(words)})


def candidates(worker: int, workers: int, pages: int, urls: int) -> Iterator[Candidate]:
    """A worker's own URLs, and a third of the others'."""
    for number in range(urls):
        if number % workers == worker or number < EXAMPLES:
            state, reason = "done" if number < pages else "waiting", None
        elif number % 3 == 0:
            state, reason = "skipped", ELSEWHERE
        else:
            continue
        score = number % 97 / 100
        yield Candidate(number + 1, *address(number), state, reason, score, 1, "a link", evidence=bytes(48))


def fill(db: Database, worker: int, workers: int, pages: int, urls: int) -> None:
    frontier.insert(db, candidates(worker, workers, pages, urls))
    frontier.recount(db)
    tree, chance = load_tree(db), np.random.default_rng(worker)
    for number in sorted({*range(EXAMPLES), *range(worker, pages, workers)}):
        candidate = frontier.by_id(db, number + 1)
        made = page(number, candidate.url)
        add_page(db, Visit(candidate, candidate.url, page=made))
        add_fingerprint(db, candidate.id, [candidate.key, *fingerprint(made)])
        targets = chance.integers(0, urls // 3, LINKS) * 3 + 1
        frontier.insert_links(db, ((candidate.id, id, "a link", 0) for id in targets.tolist()))
        if number < EXAMPLES:
            add_example(db, candidate.id, given_category(db, tree, f"All/Topic {number % TOPICS}") or 0)


def timed(label: str, *arguments: str | Path) -> None:
    process = subprocess.Popen([sys.executable, "-m", "crawler", *arguments])
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0
    print(f"{label}: {usage.ru_utime + usage.ru_stime:.0f} s of CPU, {usage.ru_maxrss // 1024} MB at most")


@click.command()
@click.option("--pages", default=100_000)
@click.option("--urls", default=2_000_000)
@click.option("--workers", default=2)
def main(pages: int, urls: int, workers: int) -> None:
    with TemporaryDirectory() as folder:
        sources, target = [Path(folder, f"{it}.db") for it in range(workers)], Path(folder, "merged.db")
        for worker, path in enumerate(sources):
            with open_database(path, create=True) as db, transaction(db):
                fill(db, worker, workers, pages, urls)
        for label in "Merging", "Merging again":
            timed(label, "merge", *sources, "--db", target)
        print(f"The result has {target.stat().st_size // 2**20} MB.")


if __name__ == "__main__":
    main()
