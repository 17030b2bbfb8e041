"""`discover`, against stand-ins that answer in the shapes of MediaWiki's API and of SearXNG."""

import csv
import json
import re
from urllib.parse import parse_qsl, urlsplit

import pytest

import crawler
from classifier.errors import WebgroveError
from crawler.discovery.finding import _own_language, discover
from crawler.server.app import create_app
from crawler.server.upkeep import Upkeep
from tests import corpus
from tests.conftest import wait_until
from tests.loopback import Reply

HOSTS = "127.0.0.1,127.0.0.2,127.0.0.3"


def serve(site, answer):
    """Answer every query with JSON, unless with a Reply. Returns the queries so far."""
    queries = []

    def reply(request):
        queries.append(dict(parse_qsl(urlsplit(request.path).query)))
        found = answer(queries[-1])
        return found if isinstance(found, Reply) else json.dumps(found)

    site.fallback = reply
    return queries


def owls(number, title="Barn owls"):
    return f"<title>{title} {number}</title><p>The barn owl hunts at dusk. {corpus.text('birds', number)}"


@pytest.fixture
def wiki(sites):
    """One article, whose links come in two replies."""
    wiki, cited, unnamed = sites(), sites(), sites(host="127.0.0.9")
    wiki.add("/wiki/Barn_owl", owls(0))
    cited.add("/owls", owls(1, "=SUM(1) barn owls"))
    cited.add("/more", owls(2))
    cited.add("/loans", corpus.page("money"))
    links = [
        cited.url("/owls"),
        cited.url("/gone"),
        "mailto:a@example.org",
        unnamed.url("/"),
        cited.url("/loans"),
    ]

    def answer(query):
        if query.get("list") == "search":
            return {"query": {"search": [{"ns": 0, "title": "Barn owl", "pageid": 7}]}}
        page = {"pageid": 7, "title": "Barn owl"}
        if "elcontinue" in query:
            return {
                "batchcomplete": True,
                "query": {"pages": [page | {"extlinks": [{"url": cited.url("/more")}]}]},
            }
        page |= {"fullurl": wiki.url("/wiki/Barn_owl"), "extlinks": [{"url": url} for url in links]}
        return {"continue": {"elcontinue": "5", "continue": "||info"}, "query": {"pages": [page]}}

    wiki.queries, wiki.cited, wiki.unnamed = serve(wiki, answer), cited, unnamed
    return wiki


def test_topic_of_stop_words_keeps_its_results(wiki):
    found = discover("The Who", wiki=wiki.url(), hosts=HOSTS, delay=0)
    assert wiki.url("/wiki/Barn_owl") in [it.url for it in found]


def test_wiki_gives_a_seed_file_that_a_crawl_takes(wiki, webgrove, tmp_path):
    options = "--hosts", HOSTS, "--delay", 0
    done = webgrove(
        "discover", "Barn owls", "--wiki", wiki.url(), "--contact", "mailto:me@example.org", *options
    )
    assert f"Sending “Barn owls” to {wiki.url('/w/api.php')}" in done.stderr
    rows = list(csv.DictReader((tmp_path / "barn-owls.csv").open(encoding="utf-8-sig")))
    assert {it["url"]: (it["category"], it["title"]) for it in rows} == {
        wiki.url("/wiki/Barn_owl"): ("Barn owls", "Barn owls 0"),
        wiki.cited.url("/owls"): ("Barn owls", "'=SUM(1) barn owls 1"),
        wiki.cited.url("/more"): ("Barn owls", "Barn owls 2"),
    }
    assert wiki.queries[2].items() >= {"elcontinue": "5", "continue": "||info", "pageids": "7"}.items()
    assert "(+mailto:me@example.org)" in wiki.headers[0]["User-Agent"]
    assert wiki.unnamed.requested == []
    assert "was left alone" in webgrove("discover", "owls", "-o", "barn-owls.csv", status=2).stderr
    webgrove("crawl", "barn-owls.csv", *options)
    assert crawler.Directory(tmp_path / "directory.db").categories()[0][::3] == ("Barn owls", 3)


def search(site, topic="barn owls", **options):
    return crawler.discover(topic, searxng=site.url(), hosts=HOSTS, delay=0, **options)


def test_searxng_is_paged_until_it_repeats_itself_and_waited_for(site):
    for number in range(3):
        site.add(f"/{number}", owls(number))
    pause = [Reply(status=429, headers={"Retry-After": "1"})]
    queries = serve(
        site,
        lambda it: (
            pause.pop() if pause else {"results": [{"url": site.url(f"/{min(int(it['pageno']), 2)}")}]}
        ),
    )
    assert [it.url for it in search(site, "!!g barn owls", language="de")] == [site.url("/1"), site.url("/2")]
    assert [it["pageno"] for it in queries] == ["1", "1", "2", "3"]
    assert queries[0] == {"q": "g barn owls", "format": "json", "language": "de", "pageno": "1"}
    assert site.times[1] - site.times[0] >= 1


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        (Reply(status=403), "JSON turned off"),
        (Reply(status=500), "HTTP 500"),
        (Reply(status=429, headers={"Retry-After": "7200"}), "pause of 2 h"),
        (Reply(status=503, headers={"Retry-After": "0"}), "is busy"),
        (Reply("<html>"), "did not answer with JSON"),
        (Reply(status=0), "cannot be reached"),
        ({"results": 3}, "does not answer as SearXNG"),
        ({"results": [], "unresponsive_engines": [["bing", "timeout"]]}, r"bing \(timeout"),
    ],
)
def test_failing_service_is_named_with_the_cause(site, reply, cause):
    serve(site, lambda query: reply)
    with pytest.raises(WebgroveError, match=f"{site.origin}.*{cause}"):
        search(site)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ({"query": {"search": []}}, "Nothing on the topic"),
        ({"error": {"info": "Too long."}}, "query: Too long."),
    ],
)
def test_no_file_is_written_without_results(site, webgrove, tmp_path, reply, cause):
    serve(site, lambda query: reply)
    assert cause in webgrove("discover", "owls", "--wiki", site.url("/api.php"), status=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_directory_asks_with_its_terms_judges_and_puts_new_sites_first(sites, crawl):
    site, new = sites(), sites()
    seeds = [
        (site.url(it), topic) for topic in ("birds", "trees") for it in corpus.add_section(site, topic, 8)[:4]
    ]
    crawled = crawl(seeds)
    pages = {site.url("/extra"): "birds", new.url("/a"): "trees", new.url("/b"): "money"}
    for url, topic in pages.items():
        (site if site.origin in url else new).add(urlsplit(url).path, corpus.page(topic, 70))
    queries = serve(site, lambda query: {"results": [{"url": it} for it in [site.url("/birds/1"), *pages]]})
    found = search(site, "", db=crawled.db)
    assert [(it.url, it.category, it.is_new_site) for it in found] == [
        (new.url("/a"), "trees", True),
        (site.url("/extra"), "birds", False),
    ]
    name, *terms = queries[0]["q"].split()
    assert name == "birds" and len(terms) == 2 and set(terms) <= set(corpus.TOPICS["birds"].split())


@pytest.mark.parametrize(("setting", "code"), [("cs_CZ.UTF-8", "cs"), ("C.UTF-8", "en"), ("nb_NO", "no")])
def test_language_is_that_of_the_locale(monkeypatch, setting, code):
    monkeypatch.setenv("LC_ALL", setting)
    assert _own_language() == code


def test_start_page_finds_examples_and_starts_with_the_ticked_ones(wiki, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBGROVE_WIKI", wiki.url())
    upkeep = Upkeep(tmp_path / "new.db")
    client = (app := create_app(upkeep)).test_client()
    form = {"token": app.config["FORM_TOKEN"], "hosts": HOSTS, "delay": "0", "title": "Night birds"}
    assert f"without one to {wiki.url()}" in client.get("/crawl").text
    client.post("/discover", data=form | {"words": "Barn owls"})
    wait_until(lambda: not upkeep.job.is_running)
    page = client.get("/crawl").text
    offered = re.findall('name="found" value="([^"]*)', page)
    assert len(offered) == 3 and "Night birds" in page and not upkeep.path.exists()
    client.post("/crawl", data=form | {"found": offered[:2]})
    wait_until(lambda: not upkeep.job.is_running)
    assert sorted(it.url for it in crawler.Directory(upkeep.path).entries("Barn owls")) == sorted(offered[:2])
