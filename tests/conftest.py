import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest

from crawler.cli.console import say_messages
from tests.forking import run_forked
from tests.loopback import Site

os.environ["WEBGROVE_TABLE"] = "none"
os.environ.setdefault("OMP_NUM_THREADS", "1")

COMMAND = [sys.executable, "-m", "crawler"]
QUIET_CHROMIUM = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


@pytest.fixture(autouse=True)
def messages():
    """Commands that a test calls in its own process say what they would on the command line."""
    say_messages()


@pytest.fixture
def sites():
    """Makes sites on 127.0.0.1, 127.0.0.2 and so on."""
    made = []

    def make(**options):
        made.append(Site(options.pop("host", f"127.0.0.{len(made) + 1}"), **options))
        return made[-1]

    make.made = made
    yield make
    for site in made:
        site.close()


@pytest.fixture
def site(sites):
    return sites()


@pytest.fixture
def table(monkeypatch):
    """The English embedding table, which commands then use too."""
    from classifier.errors import TableUnavailableError
    from classifier.tables import open_table

    monkeypatch.setenv("WEBGROVE_TABLE", "english")
    try:
        return open_table("english")
    except TableUnavailableError as error:
        pytest.skip(str(error))


@pytest.fixture
def webgrove(tmp_path):
    """Runs the command line in a folder of its own, and checks its exit status.

    With options for `subprocess.run`, it starts a new interpreter, which is slower.
    """

    def run(*args, status=0, input="", **options):
        arguments = list(map(str, args))
        if options:
            options |= {"cwd": tmp_path, "input": input, "capture_output": True, "text": True}
            done = subprocess.run([*COMMAND, *arguments], timeout=150, **options)
        else:
            done = run_forked(arguments, tmp_path, timeout=150, input=input)
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def chromium():
    if not (program := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("there is no chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET_CHROMIUM)


class Crawled:
    """What a crawl left in its database, by path."""

    def __init__(self, db, stderr=""):
        self.db, self.stderr = db, stderr

    def query(self, sql, *parameters):
        with closing(sqlite3.connect(self.db)) as connection:
            return connection.execute(sql, parameters).fetchall()

    def _by_path(self, sql):
        return {"/" + url.split("/", 3)[3] if "://" in url else url: value for url, value in self.query(sql)}

    @property
    def listed(self):
        return self._by_path("select url, category from directory")

    @property
    def pages(self):
        return self._by_path("select url, excluded from pages")

    @property
    def reasons(self):
        return self._by_path("select url, reason from frontier where reason not null")


@pytest.fixture
def seed_file(tmp_path):
    def write(rows):
        path = tmp_path / "seeds.csv"
        path.write_text("url,category\n" + "".join(f"{url},{category}\n" for url, category in rows))
        return path

    return write


@pytest.fixture
def crawl(webgrove, sites, seed_file, tmp_path):
    """Crawls the test's sites, and no others, from URLs, a file or (url, category) pairs."""

    def run(seeds, *options, status=0):
        seeds = seed_file(seeds) if isinstance(seeds, list) else seeds
        hosts = ",".join(site.host for site in sites.made) or "127.0.0.1"
        done = webgrove("crawl", seeds, "--hosts", hosts, "--delay", 0, *options, status=status)
        return Crawled(tmp_path / "directory.db", done.stderr)

    return run


# Each name stands for ADDRESS, or else 127.0.0.1, and each look-up is printed.
WITH_STUB_RESOLVER = """
import os, socket
from crawler.cli import main

def look_up(host, *args, real=socket.getaddrinfo, **kwargs):
    print(host)
    is_literal = host.startswith("127.")
    return real(host if is_literal else os.environ.get("ADDRESS", "127.0.0.1"), *args, **kwargs)

socket.getaddrinfo = look_up
main()
"""


def crawl_with_stub(folder, *arguments, status=0):
    command = [sys.executable, "-c", WITH_STUB_RESOLVER, "crawl", "--delay", "0", *map(str, arguments)]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=100)
    assert done.returncode == status, done.stderr
    return set(done.stdout.split()), Crawled(folder / "directory.db", done.stderr)
