"""CPU a page on real pages, beside a Scrapy spider that only follows links and the tutorial recipe.

python -m benchmarks.speed --data DATA

Whatever a crawler asks for, it gets the next page, so all do the same work. A short crawl is subtracted
from a long one to take out start-up, and the best of three counts.
"""

import argparse
import json
import lzma
import re
import subprocess
import sys
import tempfile
import zlib
from pathlib import Path

from benchmarks.loopback import Server, finish, start_crawl

HOSTS = [f"127.0.0.{number}" for number in range(1, 9)]
SEEDS, SIZES, ROUNDS = 35, (100, 450), 3
CRAWLERS = ["webgrove", "links", "recipe"]
ORIGIN = re.compile(r"""(?<=href=["'])(?:https?:)?//([^/"']*)""", re.IGNORECASE)


def cpu_seconds(crawler, size, server, pages, html):
    later = iter(html[SEEDS:])
    by_path = {f"/seed/{number}": page for number, page in enumerate(html)}
    server.answer = lambda host, path: by_path.get(path) or next(later, None)
    urls = [f"http://{HOSTS[number % 8]}:{server.port}/seed/{number}" for number in range(SEEDS)]
    seeds = [(url, page["categories"][0]) for url, page in zip(urls, pages, strict=False)]
    with tempfile.TemporaryDirectory() as folder:
        if crawler == "webgrove":
            process = start_crawl(
                Path(folder), seeds, HOSTS, "--delay", 0, "--min-score", 0, "--max-pages", size
            )
        else:
            process = subprocess.Popen(
                [sys.executable, "-m", "benchmarks.spiders", crawler, str(size), json.dumps(seeds)]
            )
        before = len(server.log)
        return finish(process)[0], len(server.log) - before


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    with lzma.open(parser.parse_args().data / "modern-pages.jsonl.xz", "rt", encoding="utf-8") as lines:
        pages = list(map(json.loads, lines))
    server = Server(None)

    def on_loopback(match):
        return f"http://{HOSTS[zlib.crc32(match[1].encode()) % 8]}:{server.port}/{match[1]}"

    html = [ORIGIN.sub(on_loopback, page["html"]) for page in pages]
    runs = {(crawler, size): [] for crawler in CRAWLERS for size in SIZES}
    for _ in range(ROUNDS):
        for (crawler, size), results in runs.items():
            results.append(cpu_seconds(crawler, size, server, pages, html))
    for crawler in CRAWLERS:
        (short, few), (long, many) = (min(runs[crawler, size]) for size in SIZES)
        print(f"{crawler}: {1000 * (long - short) / (many - few):.1f} ms a page")


if __name__ == "__main__":
    main()
