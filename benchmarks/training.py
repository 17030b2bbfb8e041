"""CPU time and peak memory of `webgrove train` on many examples in many categories.

The pages are made up of invented words: most by Zipf's law, and a few that belong to the page's category.
"""

import json
import resource
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from statistics import fmean

import click
import numpy as np

WEBGROVE = [sys.executable, "-m", "crawler"]
VOCABULARY = 200_000
OWN_WORDS = 40  # of each category
TOPICAL = 0.02  # of a page's words
TESTS = 1_000


def pages(count: int, categories: int, length: int, seed: int) -> Iterator[dict]:
    fixed, random = np.random.default_rng(0), np.random.default_rng(seed)
    letters = fixed.choice(list("aaabcdeeeefghiiiklmnnoooprrssttuuvy"), (VOCABULARY, 9))
    words = np.array(
        ["".join(row[:size]) for row, size in zip(letters, fixed.integers(3, 10, VOCABULARY), strict=True)]
    )
    own = fixed.integers(1_000, VOCABULARY // 10, (categories, OWN_WORDS))
    for number in range(count):
        category = number % categories
        common = (VOCABULARY ** random.random(length)).astype(int) - 1
        text = words[np.where(random.random(length) < TOPICAL, random.choice(own[category], length), common)]
        paragraphs = "".join(
            f"<p>{' '.join(text[at : at + 12])}. {' '.join(text[at + 12 : at + 70])}.</p>"
            for at in range(6, length, 70)
        )
        yield {
            "url": f"https://site{random.integers(count // 10)}.example/{text[0]}/{number}",
            "html": f"<title>{' '.join(text[:6])}</title>{paragraphs}",
            "categories": [f"Field {category % 25}/Subject {category}"],
        }


def write(path: Path, rows: Iterator[dict]) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


@click.command(help=__doc__)
@click.option("--examples", default=50_000)
@click.option("--categories", default=500)
@click.option("--words", default=800, help="On each page.")
def main(examples: int, categories: int, words: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        known = write(Path(folder, "known.jsonl"), pages(examples, categories, words, 1))
        subprocess.run([*WEBGROVE, "train", known], cwd=folder, check=True)
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"{usage.ru_utime + usage.ru_stime:.0f} CPU s, {usage.ru_maxrss / 2**20:.2f} GB")
        unseen = list(pages(TESTS, categories, words, 2))
        command = [
            *WEBGROVE,
            "classify",
            write(Path(folder, "unseen.jsonl"), iter(unseen)),
            "--best",
            "--json",
        ]
        answers = map(json.loads, subprocess.check_output(command, cwd=folder).splitlines())
        right = fmean(it["category"] in page["categories"] for it, page in zip(answers, unseen, strict=True))
        print(f"{right:.1%} of {TESTS:,} new pages filed right")


if __name__ == "__main__":
    main()
