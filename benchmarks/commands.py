"""Seconds for each command, each call from Python and each screen, on a crawl of generated pages.

python -m benchmarks.commands [--pages 200 --pages 10000]

Each figure is the best of three. Whatever changes the directory runs on a fresh copy of it.
"""

import argparse
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from urllib.error import URLError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import crawler
from benchmarks import scale
from benchmarks.loopback import finish, start_crawl

WEBGROVE = [sys.executable, "-m", "crawler"]
ROUNDS, ANSWERS, THINKING = 3, 12, 2  # seconds between two answers
COMMANDS = [
    *("--help", "status", "tree", "changes", "explain URL", "classify page.html", "review --json"),
    *("file URL --off-topic", "category add Stamps", "reclassify", "sites"),
    *("export --format site site", "export --format csv out.csv", "export --format jsonl out.jsonl"),
]
SCREENS = ["/", "/search?q=bird", "/explain?url=URL", "/overview", "/new", "/changes", "/crawl", "/edit"]


def timed(work):
    started = time.monotonic()
    work()
    return time.monotonic() - started


def best(work, before=lambda: None):
    """Work that takes long is tried only once."""
    times = []
    while len(times) < ROUNDS and sum(times) < 10:
        before()
        times.append(timed(work))
    return min(times)


def restore(folder):
    for file in folder.glob("directory.db*"):
        file.unlink()
    shutil.copy(folder / "crawled.db", folder / "directory.db")


def commands(folder, url):
    for command in COMMANDS:
        words = [*WEBGROVE, *command.replace("URL", url).split()]
        run = partial(subprocess.run, words, cwd=folder, check=True, capture_output=True)
        yield f"webgrove {command}", best(run, partial(restore, folder))


def calls(folder, url):
    restore(folder)
    directory = crawler.Directory(folder / "directory.db")
    yield "Directory.status", best(directory.status)
    yield "Directory.entries", best(lambda: list(directory.entries()))
    yield "Directory.explain", best(lambda: directory.explain(url))
    yield "Directory.classify", best(lambda: list(directory.classify(folder / "page.html")))
    with directory.review() as review:
        refits = [timed(partial(review.answer, *review.questions(1), None)) for _ in range(ANSWERS)]
        yield "Review.answer, with its refit (slowest)", max(refits)
        yield "Review.questions, after an answer", best(lambda: review.questions(1))


@contextmanager
def served(folder):
    """Gives a function that fetches a page of `webgrove serve`, or sends a form."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    opener = build_opener(ProxyHandler({}), HTTPCookieProcessor())

    def visit(path, **form):
        with opener.open(f"http://127.0.0.1:{port}{path}", urlencode(form).encode() or None) as response:
            return response.read().decode()

    command = [*WEBGROVE, "serve", "--port", str(port)]
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    ) as server:
        try:
            while server.poll() is None:
                with suppress(URLError):
                    if "still to be indexed" not in visit("/search?q=bird"):
                        time.sleep(THINKING)
                        break
                time.sleep(0.2)
            yield visit
        finally:
            server.kill()


def screens(folder, url):
    restore(folder)
    with served(folder) as visit:
        for path in SCREENS:
            yield f"serve {path}", best(partial(visit, path.replace("URL", url)))
        started = time.monotonic()
        while not (card := re.search(r"/page/\d+/reject", page := visit("/review"))):
            time.sleep(0.2)
        yield "serve /review, to the first question", time.monotonic() - started
        token, waits = re.search(r'name="token" value="([^"]+)', page)[1], []
        for _ in range(ANSWERS):
            time.sleep(THINKING)
            started = time.monotonic()
            card = re.search(r"/page/\d+/reject", visit(card[0], token=token, back="/review"))
            waits.append(time.monotonic() - started)
        yield "serve /review, to the next question (slowest)", max(waits)


def measure(folder):
    url = next(entry.url for entry in crawler.Directory(folder / "crawled.db").entries())
    for part in (commands, calls, screens):
        for name, seconds in part(folder, url):
            show(name, seconds)


def show(name, seconds):
    print(f"{name:<50}{seconds:7.2f}", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--pages", type=int, action="append")
    for pages in parser.parse_args().pages or [200, 10_000]:
        web = scale.Web(hosts=scale.HOSTS[:200])
        with tempfile.TemporaryDirectory() as name:
            folder, started = Path(name), time.monotonic()
            finish(start_crawl(folder, web.seeds, web.hosts, "--delay", 0, "--max-pages", pages))
            print(f"{pages:,} pages")
            show("webgrove crawl, to its first page", web.server.log[0][0] - started)
            (folder / "directory.db").rename(folder / "crawled.db")
            (folder / "page.html").write_text(web.page("", "/pages/1001"))
            measure(folder)


if __name__ == "__main__":
    main()
