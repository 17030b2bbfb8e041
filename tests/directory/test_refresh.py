"""Refreshes of a real crawl. Each run is a process, so one run is made to show several things."""

import json
from types import SimpleNamespace

import pytest

from crawler.directory.edits import file_pages, rename_category
from crawler.store import state
from crawler.store.categories import load_tree
from tests.corpus import add_section, page, title
from tests.loopback import HANG_UP, Reply


@pytest.fixture
def grove(site, crawl, directory):
    def with_etag(request):
        is_current = request.headers["If-None-Match"] == '"one"'
        return Reply(status=304) if is_current else Reply(page("birds", 1), headers={"ETag": '"one"'})

    birds, trees = add_section(site, "birds", 12), add_section(site, "trees", 4)
    site.add("/birds/1", with_etag)
    examples = [(site.url(path), "Birds") for path in birds[:3]] + [
        (site.url(it), "Trees") for it in trees[:3]
    ]
    crawled = crawl(examples, "--min-score", 0, "--growth", 0)
    assert len(crawled.listed) == 16
    return SimpleNamespace(crawled=crawled, examples=examples)


@pytest.fixture
def refresh(webgrove):
    def refresh(*options):
        found = map(json.loads, webgrove("refresh", "--delay=0", "--json", *options).stdout.splitlines())
        return {"/" + it["url"].split("/", 3)[3]: it["status"] for it in found if it["status"] != "unchanged"}

    return refresh


def test_changes_are_saved_and_edits_are_kept(site, grove, refresh, directory, visitor, crawl):
    tree = load_tree(directory.db)
    (corrected,) = directory.db.execute("select id from pages where url like '%/birds/5'").fetchone()
    file_pages(directory.db, [corrected], tree.find("Trees"))
    rename_category(directory.db, tree.find("Birds"), "Aves")
    assert visitor.titles("/search", q="hoopoe") == []

    site.add("/birds/3", page("birds", 3, ["/birds/4", "/birds/new"], body="<p>A hoopoe.</p>"))
    site.add("/birds/new", page("birds", 99))
    site.add("/birds/4", page("trees", 44))
    site.add("/birds/5", page("birds", 55))
    site.add("/birds/6", page("birds", 6, head='<meta name="robots" content="noindex">'))
    site.add("/birds/7", status=403)
    site.add("/robots.txt", "User-agent: *\nDisallow: /birds/8")
    site.redirect("/birds/9", "/")
    site.add("/", page("money"))
    site.requested.clear()
    site.headers.clear()
    assert refresh() == {
        **dict.fromkeys(["/birds/3", "/birds/4", "/birds/5"], "changed"),
        **dict.fromkeys(["/birds/7", "/birds/8"], "skipped"),
        "/birds/6": "retired",
        "/birds/9": "dead",
        "/birds/new": "new",
    }

    assert site.headers[site.requested.index("/birds/1")]["If-None-Match"] == '"one"'
    assert "/birds/8" not in site.requested
    listed = grove.crawled.listed
    assert [listed.get(f"/birds/{n}") for n in range(3, 10)] == [
        "Aves",
        "Trees",
        "Trees",
        None,
        *["Aves"] * 3,
    ]
    assert visitor.titles("/search", q="hoopoe") == [f"{title('birds', 3)} 3"]
    assert crawl(grove.examples).listed["/birds/new"] == "Aves"


def test_only_repeated_failure_retires_and_a_page_can_come_back(site, grove, refresh):
    site.add("/birds/3", status=404)
    site.add("/birds/4", "<title>Page not found</title><p>Sorry, that page does not exist.</p>")
    assert refresh("--retire-after=2") == {"/birds/3": "dead", "/birds/4": "dead"}
    assert len(grove.crawled.listed) == 16

    site.add("/birds/4", page("birds", 4))
    assert refresh("--retire-after=2") == {"/birds/3": "retired"}
    assert grove.crawled.pages["/birds/3"] == "dead link"

    site.add("/birds/3", page("birds", 3))
    site.add("/birds/4", status=410)
    assert refresh("--retire-after=2") == {"/birds/3": "restored", "/birds/4": "dead"}
    assert len(grove.crawled.listed) == 16


def test_scope_is_the_crawls_and_being_offline_retires_nothing(
    site, sites, grove, refresh, webgrove, directory
):
    other = sites()
    site.redirect("/trees/3", other.url("/trees/3"))
    state.HOSTS.set(directory.db, [])
    assert refresh("--category=Trees") == {"/trees/3": "skipped"}  # private, and no seed named it
    assert other.requested == []

    state.HOSTS.set(directory.db, [other.host])
    assert list(refresh().values()) == ["skipped"] * 16

    site.add("/robots.txt", HANG_UP)
    offline = webgrove("refresh", "--delay=0", "--retire-after=1", f"--hosts={site.host}", status=1)
    assert "offline" in offline.stderr
    assert len(grove.crawled.listed) == 16


def test_new_page_is_found_through_an_unlisted_index(site, grove, refresh, directory):
    index = directory.db.execute("select id from pages where url like '%/birds/3'").fetchone()[0]
    directory.db["pages"].update(index, {"excluded": "index page"})
    directory.db.execute("update frontier set parent_id = ? where url like '%/birds/6'", [index])
    site.add("/birds/3", page("birds", 3, ["/birds/6", "/birds/new"]))
    assert refresh() == {"/birds/new": "new"}
    assert grove.crawled.pages["/birds/3"] == "index page"


def test_pasted_url_is_classified(site, grove, visitor):
    site.add("/pasted", page("trees", 77))
    assert visitor.post("/classify", url=site.url("/pasted")).css("[role=status] bdi::text").get() == "Trees"
    assert "not a web address" in visitor.post("/classify", url="--help").css("[role=alert]::text").get()
    assert "/pasted" not in grove.crawled.pages
