"""The main job, as a user runs it."""

import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest

from tests.conftest import Crawled
from tests.corpus import add_section, page

PROJECT = Path(__file__).parents[2]


@pytest.fixture
def magazine(site):
    for topic, count in [("birds", 20), ("trains", 20), ("money", 15)]:
        add_section(site, topic, count, also=[("/money/0", "Loans"), ("/birds/0", "Owls")])
    return [(site.url(f"/{it}/{n}"), f"Hobbies/{it.title()}") for it in ("birds", "trains") for n in (0, 7)]


def scrapy_crawl(*arguments):
    command = [sys.executable, "-m", "scrapy", "crawl", "directory", *map(str, arguments)]
    return subprocess.run(command, cwd=PROJECT, capture_output=True, text=True, timeout=100)


def test_pages_are_filed_and_off_topic_ones_left_out(site, magazine, crawl, webgrove):
    crawled = crawl(magazine, "--min-score", 0, "--growth", 0)
    assert crawled.listed == {
        f"/{it}/{n}": f"Hobbies/{it.title()}" for it in ("birds", "trains") for n in range(20)
    }
    assert "/money/3" in crawled.pages
    assert {site.url(path) for path in site.pages_requested[:4]} == {url for url, _ in magazine}
    assert "40 of 55 pages" in crawled.stderr
    assert json.loads(webgrove("status", "--json").stdout)["unlisted"] == {"off topic": 15}
    assert webgrove("tree").stdout == "40  Hobbies\n20    Birds\n20    Trains\n"


def test_budget_is_exact_and_a_rerun_continues(site, magazine, crawl):
    site.redirect("/birds/1", "/birds/2")
    assert "Run the same command" in crawl(magazine, "--max-pages", 17, "--min-score", 0).stderr
    assert len(site.pages_requested) == 17
    crawl(magazine, "--min-score", 0)
    assert len(site.pages_requested) == len(set(site.pages_requested)) == 55
    assert "Made 0 requests" in crawl(magazine, "--min-score", 0).stderr


def test_hosts_are_remembered(sites, crawl, webgrove):
    site, other = sites(), sites()
    site.add("/", page("birds", links=[other.url("/")]))
    webgrove("crawl", site.url("/"), "--hosts", "127.0.0.1", "--delay", 0)
    assert "1 outside hosts" in webgrove("crawl", "--delay", 0).stderr
    assert not other.requested
    crawl(site.url("/"))
    assert other.pages_requested == ["/"]


def test_bare_urls_make_one_named_category(site, magazine, crawl):
    crawled = crawl(f"{site.url('/trains/0')},{site.url('/trains/5')}", "--growth", 0)
    assert set(crawled.listed) == {f"/trains/{n}" for n in range(20)}
    assert len(set(crawled.listed.values())) == 1


def test_names_and_descriptions_alone_are_enough(site, magazine, crawl, tmp_path):
    rows = (
        f",Owls,bird owl nest egg feather wing\n,Rail,train locomotive railway\n{site.url('/trains/0')},,\n"
    )
    (tmp_path / "names.csv").write_text("url,category,description\n" + rows)
    listed = crawl("names.csv", "--growth", 0).listed
    assert listed == {
        f"/{it}/{n}": name for it, name in [("birds", "Owls"), ("trains", "Rail")] for n in range(20)
    }


def test_focus_pursues_one_branch_and_recognises_the_rest(site, magazine, crawl):
    crawled = crawl(magazine, "--focus", "Trains", "--max-pages", 16, "--delay", 0.01)
    assert sum(path.startswith("/trains") for path in site.pages_requested[4:]) >= 10
    assert crawled.listed["/birds/7"] == "Hobbies/Birds"


def test_crawl_tunnels_through_a_few_off_topic_pages_but_not_many(site, crawl):
    site.add("/", page("birds", links=["/near/0", "/far/0"]))
    site.add("/also", page("birds", 1))
    for name, length in [("near", 2), ("far", 15)]:
        for n in range(length):
            site.add(f"/{name}/{n}", page("money", f"{name}{n}", [f"/{name}/{n + 1}"]))
        site.add(f"/{name}/{length}", page("birds", name))
    seeds = [(site.url("/"), "Birds"), (site.url("/also"), "Birds")]
    crawled = crawl(seeds)
    assert "/near/2" in crawled.listed
    assert "/far/10" not in site.requested and "below min_score" in crawled.reasons.values()
    assert "/far/15" in crawl(seeds, "--min-score", 0).listed


def test_index_page_is_followed_and_not_listed(site, crawl):
    paths = add_section(site, "birds", 20, fan_out=0)
    site.add("/", page("birds", "home", ["/all"]))
    site.add("/all", "".join(f'<li><a href="{path}">Owl nest feather {path}</a>' for path in paths))
    crawled = crawl([(site.url("/"), "Birds")])
    assert set(crawled.listed) == {"/", *paths}
    assert crawled.pages["/all"] == "index page"


def test_sitemap_and_feed_stand_for_their_pages(site, magazine, crawl):
    urls = "".join(f"<url><loc>{site.url(f'/birds/{n}')}</loc></url>" for n in range(3))
    site.add("/map.xml", f'<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">{urls}</urlset>')
    items = "".join(f"<item><link>/trains/{n}</link></item>" for n in range(2))
    site.add(
        "/feed", f"<rss><channel>{items}</channel></rss>", headers={"Content-Type": "application/rss+xml"}
    )
    crawled = crawl([(site.url("/map.xml"), "Birds"), (site.url("/feed"), "Trains")], "--max-pages", 7)
    assert crawled.listed == {f"/birds/{n}": "Birds" for n in range(3)} | {
        f"/trains/{n}": "Trains" for n in range(2)
    }


def test_scrapy_crawl_is_the_same_job_and_feeds_hold_listed_pages(site, magazine, seed_file, tmp_path):
    site.add("/birds/3", page("birds", 3).replace("<title>", "<title>=1+1 "))
    options = {"seeds": seed_file(magazine), "db": tmp_path / "x.db", "hosts": "127.0.0.1", "delay": 0}
    done = scrapy_crawl(*(f"-a{name}={value}" for name, value in options.items()), "-O", tmp_path / "out.csv")
    assert done.returncode == 0, done.stderr
    assert len(done.stderr.splitlines()) < 20
    rows = {row["url"]: row for row in csv.DictReader((tmp_path / "out.csv").read_text().splitlines())}
    assert set(rows) == set(map(site.url, Crawled(tmp_path / "x.db").listed)) and len(rows) == 40
    assert rows[site.url("/birds/3")]["title"].startswith("'=1+1")


@pytest.mark.parametrize(
    ("argument", "cause"), [("max_page=3", "no option 'max_page'"), ("delay=nan", "delay")]
)
def test_scrapy_crawl_refuses_bad_arguments(argument, cause):
    done = scrapy_crawl("-a", "seeds=http://127.0.0.1/", "-a", "hosts=127.0.0.1", "-a", argument)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_demo_grows_a_category_that_no_seed_names(webgrove, table):
    webgrove("demo")
    tree = {
        row["path"]: row
        for row in map(json.loads, webgrove("tree", "--db", "demo.db", "--json").stdout.splitlines())
    }
    assert tree["Nature/Birds"]["pages"] == tree["Nature/Trees"]["pages"] == 12
    assert tree["Nature/Mushrooms"]["origin"] == "grown"
