"""How a crawl's cost grows, on a generated web of 3,000 loopback hosts.

python -m benchmarks.scale [--pages 300000] [--keep FOLDER]
python -m benchmarks.scale --pages 8000 --latency 0.2 --delay 1
"""

import argparse
import random
import tempfile
import time
from itertools import product
from pathlib import Path

from benchmarks.loopback import Server, cpu_seconds, finish, start_crawl
from classifier.relevance.general_topics import GENERAL_TOPICS

HOSTS = [f"127.1.{number // 250}.{number % 250 + 1}" for number in range(3000)]
TOPICS = {name: words.split() for name, words in list(GENERAL_TOPICS.items())[:10]}
NAMES = list(TOPICS)
SIZE, LINKS, WORDS = 50_000_000, 25, 300
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]
RARE = random.Random(0).sample(["".join(it) for it in product(SYLLABLES, repeat=3)], 200_000)


class Web:
    """Page n is on topic n % 10. Most links stay on their page's topic, and nearly all are new."""

    def __init__(self, latency=0.0, hosts=HOSTS):
        self.hosts = hosts
        self.server = Server(self.page, latency)
        self.seeds = [(self.url(number), NAMES[number % 10]) for number in range(50) if number % 10 < 4]

    def url(self, number):
        host = self.hosts[number // 10 * 7919 % len(self.hosts)]
        return f"http://{host}:{self.server.port}/pages/{number}"

    def page(self, host, path):
        number = int(path.rpartition("/")[2])
        chance, own = random.Random(number), TOPICS[NAMES[number % 10]]
        others = [RARE[int(len(RARE) ** chance.random()) - 1] for _ in range(2 * WORDS // 3)]  # by Zipf's law
        words = chance.choices(own, k=WORDS // 3) + others
        chance.shuffle(words)
        blocks = []
        for start in range(0, WORDS, WORDS // LINKS):
            topic = number % 10 if chance.random() < 0.7 else chance.randrange(10)
            target = chance.randrange(SIZE // 10) * 10 + topic
            link = f'<a href="{self.url(target)}">{chance.choice(TOPICS[NAMES[topic]])}</a>'
            blocks.append(f"<p>{' '.join(words[start : start + WORDS // LINKS])} {link}.</p>")
        return f"<title>{' '.join(words[:4])}</title>{''.join(blocks)}"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, default=300_000)
    parser.add_argument("--latency", type=float, default=0)
    parser.add_argument("--delay", default=0)
    parser.add_argument("--keep", type=Path, help="an empty folder in which to leave the database")
    args = parser.parse_args()
    web, tenth = Web(args.latency), args.pages // 10
    with tempfile.TemporaryDirectory() as name:
        folder, options = args.keep or Path(name), ["--delay", args.delay, "--max-pages"]
        process = start_crawl(folder, web.seeds, HOSTS, *options, args.pages)
        cpu = wall = None
        for mark in [1, *range(tenth, args.pages + 1, tenth)]:
            while len(web.server.log) < mark:
                time.sleep(0.05)
            before, cpu, wall = (cpu, wall), cpu_seconds(process), time.monotonic()
            if mark > 1:
                used, took = cpu - before[0], wall - before[1]
                rates = f"{tenth / took:.0f} pages/s, CPU busy {used / took:.0%}"
                print(f"to {mark:,}: {1000 * used / tenth:.2f} ms CPU a page, {rates}", flush=True)
        total, megabytes = finish(process)
        size = (folder / "directory.db").stat().st_size
        print(f"{total - cpu:.0f} s CPU to finish; peak {megabytes:.0f} MB; {size // args.pages:,} B a page")
        print(*(folder / "crawl.log").read_text().splitlines()[-9:], sep="\n")
        started = time.monotonic()
        total, _ = finish(start_crawl(folder, web.seeds, HOSTS, *options, 100))
        waited = web.server.log[args.pages][0] - started
        print(f"Continuing: first page after {waited:.1f} s; {total:.0f} s CPU for 100 more")


if __name__ == "__main__":
    main()
