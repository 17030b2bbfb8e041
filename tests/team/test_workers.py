"""Two workers on a real Redis server."""

import shutil
import socket
import sqlite3
import subprocess
from contextlib import closing

import pytest
from redis import Redis as Client

from crawler.engine.workers.shard import Shard
from tests.conftest import COMMAND, Crawled, wait_until
from tests.corpus import page

SERVER = shutil.which("redis-server") or shutil.which("valkey-server")
PASSWORD = "open-sesame"
PAGES = 240

pytestmark = pytest.mark.skipif(not SERVER, reason="neither redis-server nor valkey-server is installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


class Redis:
    def __init__(self, folder):
        self.folder, self.port = folder, free_port()
        self.url = f"redis://:{PASSWORD}@127.0.0.1:{self.port}"

    def start(self, *options):
        common = ["--bind", "127.0.0.1", "--appendonly", "yes", "--requirepass", PASSWORD]
        command = [SERVER, *common, *(options or ["--port", str(self.port)])]
        self.process = subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE, text=True)
        assert any("eady to accept" in line for line in self.process.stdout)

    def kill(self):
        self.process.kill()
        self.process.communicate()


@pytest.fixture
def redis(tmp_path):
    server = Redis(tmp_path)
    server.start()
    yield server
    server.kill()


class Team:
    """Two hosts, one for each worker, whose pages link only to the other's."""

    def __init__(self, sites, redis, seed_file, folder):
        hosts = [f"127.0.0.{n}" for n in range(1, 9)]
        self.sites = [sites(host=next(filter(Shard(n, 2).owns, hosts))) for n in (1, 2)]
        for n in range(PAGES):
            links = [self.url((n + step) % PAGES) for step in (1, 3, 7)]
            self.sites[n % 2].add(f"/{n}", page("birds" if n % 4 < 2 else "stars", n, links))
        self.sites[0].redirect("/moved", self.url(3))
        seeds = [(self.url(0), "Birds"), (self.url(1), "Birds"), (self.sites[0].url("/moved"), "Stars")]
        self.seeds, self.redis, self.folder, self.started = seed_file(seeds), redis, folder, []

    def url(self, n):
        return self.sites[n % 2].url(f"/{n}")

    def start(self, number, *options):
        hosts = ",".join(site.host for site in self.sites)
        command = [*COMMAND, "crawl", self.seeds, "--hosts", hosts, "--delay", "0", "--min-score", "0"]
        command += ["--db", f"{number}.db", "--redis", self.redis.url, "--worker", f"{number}/2", *options]
        self.started.append(subprocess.Popen(command, cwd=self.folder, stderr=subprocess.PIPE, text=True))
        return self.started[-1]

    def finish(self, *processes):
        messages = "".join(process.communicate(timeout=120)[1] for process in processes)
        assert [process.returncode for process in processes] == [0] * len(processes), messages
        return messages

    @property
    def requested(self):
        return [path for site in self.sites for path in site.pages_requested]

    @property
    def listed(self):
        return Crawled(self.folder / "1.db").listed | Crawled(self.folder / "2.db").listed


@pytest.fixture
def team(sites, redis, seed_file, tmp_path):
    made = Team(sites, redis, seed_file, tmp_path)
    yield made
    for process in made.started:
        process.kill()
        process.communicate()


EXPECTED = {f"/{n}": "Birds" if n % 4 < 2 else "Stars" for n in range(PAGES)}


def test_budget_is_shared_and_the_next_run_finishes_the_web(team, webgrove, tmp_path):
    messages = team.finish(*(team.start(n, "--max-pages", "51") for n in (1, 2)))
    assert len(team.requested) == 51
    messages += team.finish(*(team.start(n) for n in (1, 2)))
    assert len(team.requested) == len(set(team.requested)) == PAGES + 1
    assert team.listed == EXPECTED
    assert PASSWORD not in messages and PASSWORD.encode() not in (tmp_path / "1.db").read_bytes()
    webgrove("merge", "1.db", "2.db")
    assert {
        path: it.partition("/")[0] for path, it in Crawled(tmp_path / "directory.db").listed.items()
    } == EXPECTED


def test_killing_a_worker_and_redis_loses_nothing(team, redis):
    first, second = team.start(1), team.start(2)
    wait_until(lambda: len(team.requested) > 40)
    second.kill()
    second.wait()
    second = team.start(2)
    wait_until(lambda: len(team.requested) > 120)
    redis.kill()
    redis.start()
    team.finish(first, second)
    assert team.listed == EXPECTED


def test_tls(team, redis, tmp_path):
    pem = tmp_path / "redis.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=redis -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    redis.kill()
    files = ["--tls-cert-file", pem, "--tls-key-file", pem, "--tls-auth-clients", "no"]
    redis.start("--port", "0", "--tls-port", str(redis.port), *files)
    redis.url = redis.url.replace("redis:", "rediss:") + f"?ssl_ca_certs={pem}"
    team.finish(*(team.start(n, "--max-pages", "10") for n in (1, 2)))
    assert len(team.requested) == 10


def test_server_problems_are_said_plainly_and_without_the_password(site, redis, crawl):
    nowhere = f"redis://:{PASSWORD}@127.0.0.1:{free_port()}"
    cases = [(nowhere, 1, "cannot be reached"), (redis.url.replace("@", "2@"), 2, "another password")]
    for url, status, cause in [*cases, (f"http://:{PASSWORD}@x", 2, "no Redis URL")]:
        message = crawl(site.url("/"), "--redis", url, "--worker", "1/2", status=status).stderr
        assert cause in message and PASSWORD not in message
    assert not site.requested


def test_links_that_redis_lost_are_sent_again(team, redis):
    team.finish(*(team.start(n, "--max-pages", "30") for n in (1, 2)))
    for number in (1, 2):  # as if they had still been on their way
        with closing(sqlite3.connect(team.folder / f"{number}.db", isolation_level=None)) as db:
            db.execute("delete from frontier where state = 'waiting'")
    Client.from_url(redis.url).flushall()
    redis.url += "?protocol=3"
    assert "sends its own again" in team.finish(*(team.start(n) for n in (1, 2)))
    assert team.listed == EXPECTED


def test_one_worker_has_all_subdomains_and_hears_of_the_others_rests(team):
    assert len({Shard(1, 8).owner(f"{n}.example.org") for n in range(50)}) == 1
    team.sites[0].add("/10", status=429, headers={"Retry-After": 1000})
    team.finish(*(team.start(n) for n in (1, 2)))
    aof = "".join(path.read_text(errors="replace") for path in team.folder.glob("appendonlydir/*.aof"))
    assert f'"*{team.sites[0].host}"' in aof


def test_a_sitemap_among_the_seeds_gives_both_workers_its_examples(sites, redis, seed_file, tmp_path):
    team = Team(sites, redis, seed_file, tmp_path)
    team.sites[0].add(
        "/map.txt", "\n".join(map(team.url, (0, 1, 4, 5))), headers={"Content-Type": "text/plain"}
    )
    team.seeds = seed_file([(team.sites[0].url("/map.txt"), "Birds")])
    team.finish(*(team.start(number, "--max-pages", "12") for number in (1, 2)))
    for number in (1, 2):
        assert {"/0", "/1", "/4", "/5"} <= set(Crawled(tmp_path / f"{number}.db").listed)
