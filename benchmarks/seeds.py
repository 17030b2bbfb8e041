"""CPU time and peak memory of a crawl that starts from very many seeds in very many categories.

python -m benchmarks.seeds
"""

import tempfile
from pathlib import Path

from benchmarks.loopback import Server, finish, start_crawl
from benchmarks.scale import HOSTS
from benchmarks.training import pages

SIZES = [(500, 50), (5_000, 500)]  # seeds, and categories
WORDS = 300


def measure(count, categories):
    made = list(pages(count, categories, WORDS, 1))
    server = Server(lambda host, path: made[int(path[1:])]["html"])
    seeds = [(f"http://{HOSTS[n % 200]}:{server.port}/{n}", it["categories"][0]) for n, it in enumerate(made)]
    with tempfile.TemporaryDirectory() as folder:
        return finish(start_crawl(Path(folder), seeds, HOSTS[:200], "--delay", 0, "--max-pages", count))


if __name__ == "__main__":
    for count, categories in SIZES:
        seconds, megabytes = measure(count, categories)
        print(f"{count:,} seeds in {categories} categories: {seconds:.0f} s CPU, peak {megabytes:.0f} MB")
