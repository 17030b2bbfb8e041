"""Seconds for each command on a small directory, best of five: python -m benchmarks.startup"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks import scale
from benchmarks.loopback import finish, start_crawl

ROUNDS = 5
COMMANDS = ["--help", "status", "tree", "classify page.html", "reclassify", "export --format site site"]


def seconds(command, folder):
    started = time.monotonic()
    subprocess.run(
        [sys.executable, "-m", "crawler", *command.split()], cwd=folder, check=True, capture_output=True
    )
    return time.monotonic() - started


def until_first_page(web, folder):
    for file in folder.glob("directory.db*"):
        file.unlink()
    web.server.log.clear()
    started = time.monotonic()
    finish(start_crawl(folder, web.seeds, web.hosts, "--delay", 0, "--max-pages", 200))
    return web.server.log[0][0] - started


if __name__ == "__main__":
    web = scale.Web(hosts=scale.HOSTS[:8])
    with tempfile.TemporaryDirectory() as name:
        Path(name, "page.html").write_text(web.page("", "/pages/1001"))
        print(
            f"crawl, to its first page: {min(until_first_page(web, Path(name)) for _ in range(ROUNDS)):.2f}"
        )
        for command in COMMANDS:
            print(f"{command}: {min(seconds(command, name) for _ in range(ROUNDS)):.2f}")
