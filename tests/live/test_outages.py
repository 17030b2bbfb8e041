"""No passing failure loses a link, and no slow or dead host holds up the rest."""

import random
import subprocess
import time

import pytest

from tests.conftest import COMMAND, Crawled, wait_until
from tests.corpus import add_section, page
from tests.loopback import HANG_UP, Reply

CHALLENGE = "<title>Just a moment...</title><p>Enable JavaScript and cookies to continue"
FAILURES = {
    "502": Reply(status=502),
    "429": Reply(status=429),
    "challenge by header": Reply("Owls", 403, {"cf-mitigated": "challenge"}),
    "challenge by text": Reply(CHALLENGE, 202),
}


@pytest.mark.parametrize("failure", FAILURES.values(), ids=FAILURES)
def test_a_failing_host_is_backed_off_and_a_later_run_gets_its_links(site, crawl, failure):
    site.add("/", page("birds", links=[f"/{n}" for n in range(40)]))
    site.fallback = failure
    crawled = crawl(site.url("/"), "--max-time", "2.5s")
    assert len(site.pages_requested) <= 12 and list(crawled.pages) == ["/"] and "max_time" in crawled.stderr
    site.fallback = lambda request: page("birds", request.path)
    assert len(crawl(site.url("/"), "--growth", 0).listed) == 41


def test_dead_seeds_do_not_keep_later_runs_from_the_others(site, crawl):
    paths = add_section(site, "birds", 60)
    seeds = [(site.url(path), "Birds") for path in [*(f"/gone/{n}" for n in range(120)), *paths[:40]]]
    assert "/gone/0: HTTP 404" in crawl(seeds, "--max-pages", 100, status=1).stderr
    assert len(crawl(seeds, "--max-pages", 100, "--growth", 0).listed) == 60
    crawl(seeds, "--growth", 0)
    before = len(site.requested)
    assert "/gone/0: HTTP 404" in crawl(seeds, "--growth", 0).stderr
    assert len(site.requested) == before


@pytest.mark.parametrize("delay", [30, 600])
def test_a_host_with_a_long_crawl_delay_is_crawled_slowly_and_holds_up_no_other(sites, crawl, delay):
    slow, quick = sites(), sites()
    slow.add("/robots.txt", f"User-agent: *\nCrawl-delay: {delay}")
    seeds = [(slow.url(path), "Birds") for path in add_section(slow, "birds", 4)]
    add_section(quick, "stars", 30)
    for limit in (4, 1):  # the second run remembers the delay
        crawled = crawl([*seeds, (quick.url("/stars/0"), "Stars")], "--max-time", limit, "--min-score", 0)
        assert len(slow.pages_requested) == 1 and len(quick.pages_requested) == 30
        assert limit == 1 or f"{slow.host} asks for {'30 s' if delay == 30 else '10 min'}" in crawled.stderr


@pytest.mark.parametrize(("asked", "told"), [(None, "1 h 00 min"), (99_999_999, "24 h 00 min")])
def test_a_rest_is_capped_and_its_cause_is_shown(site, crawl, asked, told):
    site.add("/", page("birds", links=["/busy"]))
    site.add("/busy", lambda _: Reply(status=429, headers={"Retry-After": asked or int(time.time()) + 3600}))
    assert f"{site.host} asks for a pause of {told}" in crawl(site.url("/")).stderr


def test_outages_slow_answers_and_kills_end_in_the_pages_of_a_calm_crawl(sites, tmp_path):
    hosts, chance, storm = [sites() for _ in range(3)], random.Random(7), {"is_on": False}

    def reply(request):
        if storm["is_on"] and (roll := chance.random()) < 0.2:
            if roll < 0.08:
                return chance.choice(
                    [*FAILURES.values(), HANG_UP, Reply(status=503, headers={"Retry-After": 1})]
                )
            time.sleep(roll)
        if request.path == "/robots.txt":
            return Reply(status=404)
        number = int(request.path[1:])
        links = [
            hosts[other % 3].url(f"/{other}") for other in (2 * number + 1, 2 * number + 2) if other < 90
        ]
        return page("money" if number % 5 == 4 else "birds", number, links)

    def start(db):
        options = [
            "--hosts",
            ",".join(it.host for it in hosts),
            "--delay",
            "0",
            "--min-score",
            "0",
            "--db",
            db,
        ]
        seeds = f"{hosts[0].url('/0')},{hosts[1].url('/1')}"
        return subprocess.Popen([*COMMAND, "crawl", seeds, "--growth", "0", *options], cwd=tmp_path)

    for host in hosts:
        host.fallback = reply
        host.add("/robots.txt", reply)
    assert start("calm.db").wait() == 0
    storm["is_on"] = True
    for _ in range(5):
        due, process = sum(len(it.requested) for it in hosts) + chance.randrange(4, 20), start("storm.db")
        wait_until(
            lambda due=due, it=process: sum(len(it.requested) for it in hosts) >= due or it.poll() is not None
        )
        process.kill()
        process.wait()
    start("storm.db").wait()
    storm["is_on"] = False
    time.sleep(1)  # the last Retry-After
    assert start("storm.db").wait() == 0
    calm, stormy = Crawled(tmp_path / "calm.db"), Crawled(tmp_path / "storm.db")
    assert len(calm.pages) == 90 and stormy.pages == calm.pages and stormy.listed.keys() == calm.listed.keys()
