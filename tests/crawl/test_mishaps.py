"""Kills, full disks, wrong files and bad input."""

import random
import resource
import signal
import sqlite3
import subprocess
import threading
import time
from contextlib import closing

import pytest

from tests.conftest import COMMAND, Crawled, wait_until
from tests.corpus import add_section, page


@pytest.fixture
def start(site, tmp_path):
    started = []

    def run():
        options = ["--hosts", "127.0.0.1", "--delay", "0", "--min-score", "0", "--growth", "0"]
        command = [*COMMAND, "crawl", site.url("/birds/0"), *options]
        started.append(subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True))
        return started[-1]

    yield run
    for process in started:
        process.kill()
        process.communicate()


def test_twenty_kills_lose_nothing(site, start, tmp_path):
    paths = add_section(site, "birds", 600, fan_out=4)
    chance = random.Random(1)
    for kill in range(20):
        due = len(site.requested) + (chance.randrange(1, 20) if kill else 2)
        process = start()
        wait_until(lambda due=due: len(site.requested) >= due)
        time.sleep(chance.random() / 50)
        process.kill()
        assert process.wait() == -signal.SIGKILL
    assert start().wait() == 0
    crawled = Crawled(tmp_path / "directory.db")
    assert set(crawled.listed) == set(paths)
    assert crawled.query("select count(*) from links") == [(4 * 600,)]
    assert crawled.query("pragma integrity_check") == [("ok",)]
    assert len(site.pages_requested) < 600 + 20 * 16


def test_ctrl_c_does_not_wait_for_a_download_and_a_second_crawl_is_refused(site, start, crawl):
    release = threading.Event()
    site.add("/birds/0", page("birds", links=["/stuck"]))
    site.add("/stuck", lambda request: release.wait(60) and page("birds", 1))
    process = start()
    wait_until(lambda: "/stuck" in site.requested)
    assert "Another webgrove is working" in crawl(site.url("/birds/0"), status=1).stderr
    process.send_signal(signal.SIGINT)
    message = process.communicate(timeout=15)[1]
    assert process.returncode == 1 and "same command to continue" in message and "Traceback" not in message
    release.set()
    assert "/stuck" in crawl(site.url("/birds/0")).pages


def test_full_disk_ends_the_crawl_and_damages_nothing(site, webgrove, crawl):
    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (900_000, 900_000))

    paths = add_section(site, "birds", 300)
    options = ["--hosts", "127.0.0.1", "--delay", 0, "--min-score", 0, "--growth", 0]
    done = webgrove("crawl", site.url("/birds/0"), *options, status=1, preexec_fn=small_disk)
    assert "disk" in done.stderr and len(site.requested) < 300
    assert set(crawl(site.url("/birds/0"), *options).listed) == set(paths)


def test_files_that_are_not_ours_or_are_newer_are_left_alone(site, crawl, webgrove, tmp_path):
    site.add("/", page("birds"))
    crawl(site.url("/"), "--db", "newer.db")
    (tmp_path / "notes.db").write_text("My notes, which are long enough to be looked at. " * 5)
    changes = {
        "other.db": "create table pages (url)",
        "newer.db": "insert into _sqlite_migrations (migration_set, name) values ('webgrove', 'm999')",
    }
    for name, sql in changes.items():
        with closing(sqlite3.connect(tmp_path / name, isolation_level=None)) as connection:
            connection.execute(sql)
    for name, cause in [
        ("notes.db", "not a webgrove"),
        ("other.db", "not a webgrove"),
        ("newer.db", "newer"),
    ]:
        before = (tmp_path / name).read_bytes()
        assert cause in crawl(site.url("/"), "--db", name, status=2).stderr
        assert (tmp_path / name).read_bytes() == before


def test_dead_seeds_are_named_and_fail_the_crawl_only_if_all_are(site, crawl):
    assert "/gone: HTTP 404" in crawl([(site.url("/gone"), "Stars")], status=1).stderr
    site.add("/", page("birds"))
    message = crawl([(site.url("/gone"), "Stars"), (site.url("/"), "Birds")]).stderr
    assert "/gone: HTTP 404" in message and "Stars has no examples" in message and "add seeds" in message


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--focus", "Fish"], "no category 'Fish'"),
        (["--method", "magic"], "magic"),
        (["--worker", "1/2"], "redis"),
    ],
)
def test_bad_options_are_refused_before_any_request(site, crawl, options, cause):
    assert cause in crawl([(site.url("/"), "Birds")], *options, status=2).stderr
    assert not site.requested


def test_bad_seed_file_names_its_line_and_makes_no_database(site, crawl, tmp_path):
    assert "seeds.csv, line 3" in crawl([(site.url("/"), "Birds"), ("owls", "Birds")], status=2).stderr
    assert not site.requested and not (tmp_path / "directory.db").exists()
