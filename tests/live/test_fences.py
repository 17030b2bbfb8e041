"""`include`, `exclude`, `language` and `max_time`."""

import pytest

from crawler.engine.options import Options
from tests.corpus import add_section, page, text

GERMAN = "Die Eule ist ein Vogel, der in der Nacht auf die Jagd geht und sein Nest in alten Bäumen baut. " * 3
ENGLISH = (
    "The owl is a bird that hunts in the night and builds its nest in old trees, where it lays eggs. " * 3
)


def test_patterns_hold_for_links_redirects_later_runs_and_refresh(site, crawl, webgrove):
    add_section(site, "birds", 12, also=["/birds/go", "/shop", "/birds/süß"])
    site.redirect("/birds/go", "/birds/11?print=1")
    site.add("/", page("birds", "home", ["/birds/0"]))
    fence = [
        "--include",
        "*/birds/*",
        "--exclude",
        "*print=*",
        "--exclude",
        "*/birds/[5s]*",
        "--min-score",
        0,
    ]
    wanted = {"/", "/birds/go", *(f"/birds/{n}" for n in range(12) if n != 5)}
    crawl(site.url("/"), *fence)
    crawled = crawl(site.url("/"), "--min-score", 0)
    assert set(site.pages_requested) == wanted and crawled.reasons["/shop"] == "left out by a pattern"
    crawl(site.url("/"), "--exclude", "*/birds/3,*süß", "--include", "", "--min-score", 0)
    assert {"/shop", "/birds/5"} <= set(site.requested) and not any("%C3" in it for it in site.requested)
    webgrove("refresh", "--delay", 0)
    assert (site.requested.count("/birds/3"), site.requested.count("/birds/4")) == (1, 2)


def test_only_pages_in_the_languages_are_listed_until_that_is_lifted(site, crawl):
    for n in range(8):
        title, prose = ("Eule", GERMAN) if n % 2 else ("Owl", ENGLISH)
        links = "".join(f'<a href="/{other}">{other}</a> ' for other in range(8))
        site.add(f"/{n}", f"<title>{title} {n}</title><p>{prose} {text('birds', n, 2)}<nav>{links}")
    seeds = [(site.url(f"/{n}"), "Owls") for n in range(2)]
    assert set(crawl(seeds, "--language", "de-AT", "--min-relevance", 0).listed) == {"/1", "/3", "/5", "/7"}
    assert len(crawl(seeds).listed) == 4
    assert len(crawl(seeds, "--language", "any").listed) == 8


@pytest.mark.parametrize(
    ("typed", "seconds"), [("30m", 1800), ("1h 30min", 5400), (90, 90), ("2 days", 172_800)]
)
def test_lengths_of_time(typed, seconds):
    assert Options.from_arguments({"max_time": typed}).max_time == seconds


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--hosts", "127.0.0.1/en/", "'*://127.0.0.1/en/*'"),
        ("--exclude", "/shop", "'*/shop*'"),
        ("--language", "german", "'german'"),
        ("--max-time", "soon", "30m"),
        ("--proxy", "socks5://me:secret@127.0.0.1:1", "HTTP proxy"),
    ],
)
def test_a_wrong_fence_is_refused_before_anything_is_made(site, webgrove, tmp_path, option, value, cause):
    message = webgrove("crawl", site.url("/"), "--hosts", site.host, option, value, status=2).stderr
    assert cause in message and "secret" not in message
    assert not site.requested and not list(tmp_path.iterdir())
