"""A directory whose entries are sites."""

import csv
import json

import pytest

import crawler
from classifier.sites import site_of
from crawler.frontier.quotas import CHOSEN, OTHERS
from crawler.server.app import create_app
from crawler.server.upkeep import Upkeep
from crawler.store.database import open_database
from crawler.web.search import catch_up
from tests import corpus


def blog(site, name, topics, first, cited=(), head=""):
    """A front page that lists 30 posts, which take their topics in turn."""
    posts = {f"/posts/{n}": (topics[n % len(topics)], first + n) for n in range(30)}
    for path, (topic, number) in posts.items():
        site.add(path, corpus.page(topic, number, [*list(posts)[number % 25 :][:4], *cited]))
    items = "".join(
        f'<h2><a href="{path}">{corpus.title(*it)} in the news</a></h2>' for path, it in posts.items()
    )
    site.add("/", f'<title>{name}</title>{head}<nav><a href="/about">About</a></nav>{items}')
    site.add(
        "/about",
        f"<title>About</title><p>{name} is written by two friends, who have kept it going for many years.",
    )


@pytest.fixture
def web(sites):
    names = ["Owls", "Oaks", "Wings", "Leaves", "Both", "Bank", "Paper"]
    web = dict(zip(names, (sites() for _ in names), strict=True))
    cited = [web[it].url("/") for it in ("Leaves", "Both", "Bank")]
    cited += [(web[it].url("/posts/0"), corpus.title("birds", 1)) for it in ("Wings", "Paper")]
    mixed = ["birds", "money", "cooking", "trains", "money"]
    mostly_birds = [*["birds"] * 6, "trees"]  # in any sample, which varies with the order of the responses
    topics = [["birds"], ["trees"], ["birds"], ["trees"], mostly_birds, ["money"], mixed]
    for number, (name, its) in enumerate(zip(names, topics, strict=True)):
        head = '<meta name="description" content="A weekly look at wild birds.">' * (name == "Wings")
        blog(web[name], name, its, 100 * number, cited if name == "Owls" else (), head)
    return web


@pytest.fixture
def crawled(web, crawl):
    seeds = [
        (web["Owls"].url("/"), "Birds"),
        (web["Oaks"].url("/posts/3"), "Trees"),
        (web["Oaks"].url("/posts/4"), "Trees"),
    ]
    return crawl(seeds, "--entries", "sites")


def entries(crawled):
    return {it.title: it for it in crawler.Directory(crawled.db).entries()}


def test_each_site_is_one_entry_for_a_few_requests(web, crawled, webgrove):
    found = entries(crawled)
    filed = {"Owls": "Birds", "Wings": "Birds", "Both": "Birds", "Oaks": "Trees", "Leaves": "Trees"}
    assert {name: (it.url, it.category) for name, it in found.items()} == {
        name: (web[name].url("/"), category) for name, category in filed.items()
    }
    assert found["Wings"].description == "A weekly look at wild birds."
    assert found["Leaves"].description.startswith("Leaves is written by")
    assert [url.startswith(web["Wings"].url("/posts/")) for url, _ in found["Wings"].pages] == [True] * 3
    assert all(5 <= len(site.pages_requested) <= CHOSEN + OTHERS + 2 for site in web.values())
    assert "Listed:       5 sites" in crawled.stderr

    ranking = [json.loads(it)["site"] for it in webgrove("sites", "--json").stdout.splitlines()]
    birds = [it.host for it in found.values() if it.category == "Birds"]
    assert birds == [site for site in ranking if site in birds]
    assert (
        "site " + web["Wings"].url("/")
        in crawler.Directory(crawled.db).explain(found["Wings"].pages[0][0]).reason
    )


def test_continued_crawl_keeps_to_the_same_sample(web, crawl, webgrove):
    seeds = [(web["Owls"].url("/"), "Birds"), (web["Oaks"].url("/"), "Trees")]
    crawl(seeds, "--entries", "sites", "--max-pages", 30)
    crawled = crawl(seeds)
    assert sorted(entries(crawled)) == ["Both", "Leaves", "Oaks", "Owls", "Wings"]
    assert max(len(site.pages_requested) for site in web.values()) <= CHOSEN + OTHERS + 1
    assert "lists sites" in crawl(seeds, "--entries", "pages", status=2).stderr


def test_sites_are_reviewed_refreshed_searched_and_exported(web, crawled, webgrove, tmp_path):
    directory, fronts = crawler.Directory(crawled.db), {site.url("/") for site in web.values()}
    asked = {json.loads(it)["url"] for it in webgrove("review", "--json").stdout.splitlines()}
    assert asked and asked <= fronts
    directory.file(entries(crawled)["Both"].pages[0][0], "Trees")
    directory.reclassify()
    before = entries(crawled)
    assert before["Both"].category == "Trees"

    dead, _ = before["Wings"].pages[0]
    web["Wings"].add(dead.removeprefix(web["Wings"].origin), status=404)
    web["Leaves"].add("/", status=410)
    webgrove("refresh", "--delay", 0, "--retire-after", 1)
    after = entries(crawled)
    assert before.keys() - after.keys() == {"Leaves"} and len(after) == len(before) - 1
    assert dead not in dict(after["Wings"].pages) and len(after["Wings"].pages) == 3

    with open_database(crawled.db) as db:
        list(catch_up(db))
    url, title = after["Wings"].pages[0]
    page = create_app(Upkeep(crawled.db)).test_client().get("/search", query_string={"q": title}).text
    assert f'href="{url}"' in page and "4 sites, found" in page

    for form in ("site", "csv", "jsonl", "bookmarks", "skos"):
        assert "Exported 4 sites" in webgrove("export", "--format", form, form).stderr
    rows = list(csv.DictReader((tmp_path / "csv").open(encoding="utf-8-sig")))
    assert {it["url"] for it in rows} <= fronts and any(url in it["pages"].split() for it in rows)
    assert all(url in (tmp_path / it).read_text() for it in ("jsonl", "skos", "site/categories/1-birds.html"))


def test_front_page_is_followed_through_its_redirect_and_may_refuse_listing(web, crawl):
    web["Wings"].add("/en/", web["Wings"].reply_to(type("Request", (), {"path": "/", "headers": {}})))
    web["Wings"].redirect("/", "/en/")
    blog(web["Leaves"], "Leaves", ["trees"], 300, head='<meta name="robots" content="noindex">')
    found = entries(
        crawl([(web["Owls"].url("/"), "Birds"), (web["Oaks"].url("/"), "Trees")], "--entries", "sites")
    )
    assert found["Wings"].url == web["Wings"].url("/en/")
    assert "Leaves" not in found


def test_each_author_on_a_platform_has_a_site():
    hosts = ["ann.wordpress.com", "www.ann.substack.com", "www.medium.com", "docs.python.org"]
    assert list(map(site_of, hosts)) == ["ann.wordpress.com", "ann.substack.com", "medium.com", "python.org"]


def test_post_whose_address_starts_with_about_does_not_describe_its_site(sites, crawl):
    site, posts = sites(), [f"/about-{word}" for word in ("owls", "wrens", "larks", "swifts")]
    for number, path in enumerate(posts):
        site.add(path, corpus.page("birds", number))
    items = (
        f'<h2><a href="{it}">{corpus.title("birds", n)} in the news</a></h2>' for n, it in enumerate(posts)
    )
    site.add("/", f"<title>Owls</title>{''.join(items)}")
    (entry,) = entries(crawl([(site.url("/"), "Birds")], "--entries", "sites")).values()
    assert len(entry.pages) == 3
    assert entry.description.count(", ") >= 3  # its terms, for want of an account of its own
