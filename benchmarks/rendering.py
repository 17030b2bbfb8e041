"""The CPU and memory of rendered pages, beside plain Playwright on the same ones.

FOLDER holds a site that is built in the browser. Both sides are measured with all their processes, and the
cost of a page is what the pages after the first add.
"""

import json
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

import click
import psutil

from crawler.engine.browser import find_chromium

PLAIN = """
import json, sys
from playwright.sync_api import sync_playwright
flags = ["--disable-gpu", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"]
with sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=sys.argv[1], args=flags)
    page = browser.new_page()
    for url in json.loads(sys.argv[2]):
        page.goto(url, wait_until="networkidle")
        page.content()
        page.goto("about:blank")
"""


class Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *args):
        pass


@click.command(help=__doc__)
@click.argument("folder", type=click.Path(exists=True, file_okay=False))
@click.option("--pages", default=41)
def main(folder: str, pages: int) -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=folder))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    start = f"http://127.0.0.1:{server.server_port}/"
    with tempfile.TemporaryDirectory() as scratch:
        crawl = [
            sys.executable,
            "-m",
            "crawler",
            "crawl",
            start,
            "--hosts=127.0.0.1",
            "--delay=0",
            "--min-score=0",
        ]
        ours = [
            measure([*crawl, f"--db={scratch}/{n}.db", f"--max-pages={n}", "--growth=0"]) for n in (1, pages)
        ]
        with closing(sqlite3.connect(f"{scratch}/{pages}.db")) as db:
            urls = [url for (url,) in db.execute("select url from pages order by sequence")]
    plain = [
        measure([sys.executable, "-c", PLAIN, find_chromium(), json.dumps(urls[:n])]) for n in (1, len(urls))
    ]
    for name, (one, many) in {"webgrove": ours, "Playwright": plain}.items():
        cpu, wall = (1000 * (many[at] - one[at]) / (len(urls) - 1) for at in (0, 1))
        print(f"{name:<11} {cpu:4.0f} CPU ms and {wall:4.0f} ms a page of {len(urls)}; {many[2]:.0f} MB")


def measure(command):
    """CPU seconds, seconds, and the peak of the proportional set size in MB. The CPU is sampled too."""
    started, cpu, peak = time.monotonic(), {}, 0
    with psutil.Popen(command, stderr=subprocess.DEVNULL) as process:
        for look in count():
            if process.poll() is not None:
                break
            memory = 0
            for member in [process, *process.children(recursive=True)]:
                with suppress(psutil.Error):
                    cpu[member.pid] = sum(member.cpu_times()[:2])
                    memory += member.memory_full_info().pss if look % 20 == 0 else 0
            peak = max(peak, memory)
            time.sleep(0.03)
    return sum(cpu.values()), time.monotonic() - started, peak / 1e6


if __name__ == "__main__":
    main()
