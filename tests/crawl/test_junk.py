import gzip
import itertools
import subprocess
import sys
import time
from urllib.parse import parse_qsl, urlencode, urlsplit

import pytest

from tests.conftest import Crawled
from tests.corpus import add_section, page, text
from tests.crawl.test_job import PROJECT
from tests.loopback import Reply
from tests.reading.pdf import pdf


def calendar(path):
    year, month = map(int, path.split("/")[-2:])
    return [f"/trap/{year + (month + step - 1) // 12}/{(month + step - 1) % 12 + 1}" for step in (-1, 1, 12)]


def facets(path):
    chosen = dict(parse_qsl(urlsplit(path).query))
    options = itertools.product(["colour", "size", "place", "season"], "abcd")
    return [f"/trap?{urlencode(chosen | {name: value})}" for name, value in options]


TRAPS = {
    "calendar": ("/trap/2020/1", calendar),
    "growing path": ("/trap/", lambda path: ["more/", "next/"]),
    "growing query": ("/trap?q=a", lambda path: [f"{path}&q=a", f"{path}&q=b"]),
    "facets": ("/trap", facets),
}


@pytest.mark.parametrize(("entrance", "links"), TRAPS.values(), ids=TRAPS)
def test_on_topic_trap_takes_a_small_share(site, crawl, entrance, links):
    paths = add_section(site, "birds", 60, also=[(entrance, "Owl nests")])
    site.fallback = lambda request: page("birds", request.path, links(request.path))
    crawled = crawl(site.url("/birds/0"), "--max-pages", 300, "--min-score", 0, "--growth", 0)
    assert set(paths) <= set(crawled.listed)
    assert sum(path.startswith("/trap") for path in site.requested) <= 35
    assert "trap" in crawled.reasons.values()


def test_archive_by_month_is_no_trap(site, crawl):
    months = [f"/{year}/{month:02}" for year in range(2015, 2019) for month in range(1, 13)]
    for n, month in enumerate(months):
        site.add(month, page("birds", month, [f"{month}/post-{chr(97 + n % 26)}", *months[n + 1 : n + 2]]))
    crawl(site.url(months[0]), "--min-score", 0)
    assert set(months) <= set(site.requested)


def test_notices_and_copies_are_not_listed(site, crawl):
    article = page("birds", "article")
    notices = {
        "/gone": "<title>Owl club</title><h1>Sorry, we could not find that page</h1><p>Try owl, nest or egg.",
        "/parked": "<title>owls.test</title><p>This domain is for sale! Owl, bird, nest, feather, egg.",
        "/members": '<title>Owl nests</title><p>Bird club members only<form><input type="password"></form>',
        "/empty": "",
        **{f"/{name}": f"<title>Vtáky</title><p>{text('birds', 'none', 2)}" for name in "wxyz"},
    }
    copies = {"/article": article, "/print": article.replace("</body>", "<p>Printed on 3 May</p></body>")}
    for path, html in (notices | copies).items():
        site.add(path, html)
    site.add("/", page("birds", links=[*notices, *copies]))
    crawled = crawl(site.url("/"))
    assert len(crawled.pages) == 11
    assert set(crawled.listed) in ({"/", "/article"}, {"/", "/print"})


def test_repeated_blocks_decide_nothing_and_describe_nothing(site, crawl):
    notice = f"<div><p>{text('stars', 'notice', 30)}</p></div>"
    for topic, n in itertools.product(["birds", "trains", "money"], range(8)):
        links = [f"/{topic}/{n + 1}", "/money/0"]
        site.add(f"/{topic}/{n}", page(topic, n, links).replace("<body>", "<body>" + notice))
    crawled = crawl(
        [(site.url(f"/{it}/{n}"), it) for it in ("birds", "trains") for n in (0, 1)], "--min-score", 0
    )
    assert crawled.listed == {f"/{it}/{n}": it for it in ("birds", "trains") for n in range(8)}
    assert not [row for row in crawled.query("select description from directory") if row[0][:30] in notice]


def test_huge_site_does_not_starve_the_others(sites, crawl):
    huge, small = sites(), sites()
    add_section(huge, "birds", 400, fan_out=20)
    for n in range(15):
        small.add(
            f"/owls/{n}", page("birds", f"small{n}", [(f"/owls/{k}", "Owl nest egg") for k in range(15)])
        )
    crawl(f"{huge.url('/birds/0')},{small.url('/owls/0')}", "--max-pages", 100, "--growth", 0)
    assert len(small.pages_requested) >= 12


def test_each_kind_of_content(site, crawl):
    sent = []

    def film(request):
        return Reply(
            (sent.append(1) or bytes(2**20) for _ in range(200)), headers={"Content-Type": "video/mp4"}
        )

    bomb = gzip.compress(b" " * 50_000_000)
    replies = {
        "/film.html": film,
        "/paper": Reply(pdf("Owl paper", text("birds", 1)), headers={"Content-Type": "application/pdf"}),
        "/notes": Reply("Owl notes\n\n" + text("birds", 2), headers={"Content-Type": "text/plain"}),
        "/czech": Reply(
            page("birds", "Žluťoučký").encode("cp1250"), headers={"Content-Type": "text/html; charset=cp1250"}
        ),
        "/frames": '<frameset><frame src="/framed"></frameset>',
        "/large": Reply(bytes(11_000_000)),
        "/bomb": Reply(bomb, headers={"Content-Encoding": "gzip"}),
        "/nested": "<div>" * 50_000,
        "/crowded": f"<p {' '.join(f'a{n}=1' for n in range(50_000))}>",
    }
    for path, reply in replies.items():
        site.add(path, reply)
    site.add("/framed", page("birds", 3))
    site.add("/", page("birds", links=replies))
    crawled = crawl(site.url("/"), "--min-score", 0)
    assert set(crawled.listed) == {"/", "/paper", "/notes", "/czech", "/framed"}
    assert crawled.query("select count(*) from pages where title like '% Žluťoučký'") == [(1,)]
    assert crawled.reasons == {
        "/film.html": "not a page (video/mp4)",
        "/large": "larger than 10 MB",
        "/bomb": "larger than 10 MB",
        "/nested": "tags nested more than 1,000 deep",
        "/crowded": "a tag with more than 1,000 attributes",
    }
    assert len(sent) < 50


def test_answer_that_drips_for_ever_is_cut_off(site, tmp_path):
    site.add("/", page("birds", links=["/drip"]))
    site.add("/drip", lambda request: Reply(time.sleep(0.1) or b"a" for _ in range(600)))
    options = [f"seeds={site.url('/')}", f"db={tmp_path / 'x.db'}", "hosts=127.0.0.1", "delay=0"]
    command = [sys.executable, "-m", "scrapy", "crawl", "directory", "-s", "DOWNLOAD_TIMEOUT=3"]
    subprocess.run([*command, *(f"-a{it}" for it in options)], cwd=PROJECT, check=True, timeout=50)
    assert Crawled(tmp_path / "x.db").reasons == {"/drip": "took too long"}
