"""What real servers and pages get wrong."""

import gzip
import io
import time
from contextlib import suppress
from datetime import date
from html import escape

import brotli
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from warcio import StatusAndHeaders, WARCWriter

from classifier.documents import read_document
from classifier.errors import InputError
from classifier.extract import read_html
from classifier.extract.junk import junk_reason
from classifier.extract.listings import is_listing
from crawler.engine.duplicates import Deduplicator
from crawler.frontier import Frontier
from crawler.frontier.robots import Rules
from crawler.frontier.scope import Scope
from crawler.inputs.warc import read_warc, zstd
from crawler.items import Visit
from crawler.store.database import memory_database
from crawler.store.visits import add_page
from tests.corpus import add_section, page, text
from tests.loopback import HANG_UP
from tests.reading.pdf import pdf

URL_PARTS = [
    "http://",
    "https://",
    "//",
    "/",
    ";jsessionid=1",
    "?",
    "&",
    "#",
    "@",
    ":",
    "[",
    "]",
    ".",
    "%",
    "\\",
]
URL_PARTS += ["a", "é", "0x7f", "99999", " ", "utm_a=1", "=2026", "blob:", "xn--", "\x00", "٣", "²"]
URLS = st.lists(st.sampled_from(URL_PARTS), max_size=7).map("".join)
TAGS = ['<a href="{}">Owl</a>', '<base href="{}">', '<link rel="canonical" href="{}">', '<frame src="{}">']
TAGS += [
    '<meta http-equiv="refresh" content="0;url={}">',
    '<script>location="{}"</script>',
    "<h1>{}",
    "<nav>{}",
]
MARKUP = st.lists(
    st.builds(lambda tag, url: tag.format(escape(url)), st.sampled_from(TAGS), URLS), max_size=8
)


def take_in(body, content_type="text/html"):
    """Everything that a crawl does with a page but for judging it."""
    frontier = Frontier(db := memory_database(), Scope(), delay=0)
    seed = frontier.add_seed("http://a.test/x/1?year=2026")
    with suppress(InputError):
        document = read_document(body, seed.url, content_type)
        visit = Visit(frontier.lease_foreign(seed.key, seed.url), seed.url, canonical=document.canonical)
        visit.page, visit.redirect = document.page, document.refresh
        junk_reason(document), is_listing(visit.page)
        frontier.follow(visit, 0)
        add_page(db, visit, Deduplicator(db).admit(visit))
        frontier.settle(visit)
        frontier.flush()
    return db


@settings(derandomize=True, deadline=None, max_examples=300)
@given(MARKUP)
@example(['<a href="http://;jsessionid=1/">Owl</a>'])
def test_no_link_stops_a_crawl(markup):
    db = take_in("".join(['<a href="/good">Owls</a>', *markup]).encode())
    assert db["pages"].count == 1


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.booleans(), st.lists(st.tuples(st.integers(0, 999), st.binary(max_size=4)), min_size=1, max_size=9))
def test_no_damaged_page_stops_a_crawl(is_pdf, changes):
    body = bytearray(pdf("Owls", "Owls nest") if is_pdf else page("birds", links=["/a"]).encode())
    for place, other in changes:
        body[place : place + 2] = other
    assert take_in(bytes(body), "").execute("pragma integrity_check").fetchone() == ("ok",)


def test_a_canonical_link_alone_makes_no_copy_and_a_copy_goes_under_the_originals_address(site, crawl):
    claim = '<link rel="canonical" href="{}">'.format
    for n in range(20):
        site.add(f"/en/{n}", page("birds", n, head=claim("/en/")))
    for name, paths in {
        "amp": ["/1/amp", "/1"],
        "twin": ["/zh-cn/2", "/en/two"],
        "both": ["/zh-cn/3", "/3"],
    }.items():
        site.add(paths[0], page("birds", name, [paths[1]]))
        site.add(paths[1], page("birds", name, [paths[0]]))
    site.add("/zh-cn/two", page("birds", "twin", ["/en/two"]))
    site.add("/print", page("birds", "far", head=claim("/article")))
    site.add("/article", page("birds", "far", body=f"<p>{text('birds', 'comments', 4)}"))
    copies = ["/1/amp", "/zh-cn/two", "/zh-cn/3", "/print"]
    site.add("/zh-cn/2", status=404)
    site.add("/", page("birds", "home", [*(f"/en/{n}" for n in range(20)), *copies]))
    listed = crawl(site.url("/"), "--min-score", 0, "--min-relevance", 0, "--growth", 0).listed
    assert set(listed) == {"/", "/1", "/en/two", "/3", "/article", *(f"/en/{n}" for n in range(20))}


WALLS = {
    "bot challenge": "<title>Owl club</title><h1>Making sure you're not a bot!</h1><p>Wait.",
    "consent page": "<title>Before you continue</title><p>We use cookies to deliver services.<p>Accept all",
    "needs JavaScript": '<title>Owl club</title><meta name="description" content="All about owls">'
    '<noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div>',
}


@pytest.mark.parametrize(("reason", "wall"), WALLS.items(), ids=WALLS)
def test_a_wall_is_not_listed_learnt_from_or_saved_over_a_page(site, crawl, webgrove, reason, wall):
    site.add("/wall", wall, status=202)
    site.add("/", page("birds"))
    crawled = crawl(f"{site.url('/')},{site.url('/wall')}")
    assert f"/wall: {reason}" in crawled.stderr and list(crawled.listed) == ["/"]
    assert crawled.query("select count(*) from examples") == [(1,)]
    before = crawled.query("select * from sections")
    site.add("/", wall)
    assert reason in webgrove("refresh", "--delay", 0, "--retire-after", 1).stdout
    assert crawled.query("select * from sections") == before and list(crawled.listed) == ["/"]


@pytest.mark.parametrize("title", ["Just a moment", "How to enable JavaScript", "We value your privacy"])
def test_an_article_about_walls_is_none(title):
    html = f"<title>{title}</title><h1>{title}</h1><p>{text('birds', 0, 20)}<p>This site uses cookies."
    assert junk_reason(read_html(html)) is None


@pytest.mark.parametrize("is_empty", [True, False], ids=["empty years", "years with made-up text"])
@pytest.mark.parametrize("name", ["statisticsYear", "year"])
def test_endless_years_take_a_small_share_whatever_the_parameter(site, crawl, name, is_empty):
    def year(request):
        now = int(request.path.rpartition("=")[2])
        links = "".join(f'<a href="?{name}={it}">Owl nests {it}</a> ' for it in (now - 1, now + 1))
        empty = (
            f"<title>Owl nests in {now}</title><p>No owl nest, egg or bird was counted in {now}.<p>{links}"
        )
        return empty if is_empty else page("birds", now, body=links)

    site.fallback = year
    add_section(site, "birds", 10, also=[(f"/count?{name}={date.today().year}", "Owl nests")])
    crawled = crawl(site.url("/birds/0"), "--min-score", 0, "--growth", 0, "--max-pages", 200)
    assert sum("/count" in path for path in site.requested) < 20
    assert not is_empty or sum("/count" in path for path in crawled.listed) <= 1


@pytest.mark.parametrize(
    ("agent", "is_ours"),
    [("web", False), ("webgrove/0.1", True), ("WebGrove # us", True), ("webgrove-x", False)],
)
def test_robots_txt_names_us_by_our_whole_token(agent, is_ours):
    assert Rules.parse(f"User-agent: {agent}\r\nDisallow: /".encode()).allows("http://a.test/") != is_ours


def test_large_robots_txt_and_sitemaps_and_an_index_of_paged_ones_are_read(site, crawl):
    paths, padding = add_section(site, "birds", 200, fan_out=0), " " * 12_000_000
    site.add("/robots.txt", "User-agent: *\nDisallow: /birds/0$\n" + "# padding\n" * 1_200_000)
    children = "".join(
        f"<sitemap><loc>{site.url(f'/sitemap.xml?page={n}')}</loc></sitemap>" for n in range(10)
    )
    site.add("/sitemap.xml", f"<sitemapindex>{children}{padding}</sitemapindex>")
    for n in range(10):
        urls = "".join(f"<url><loc>{site.url(path)}</loc></url>" for path in paths[n::10])
        site.add(f"/sitemap.xml?page={n}", f"<urlset>{urls}</urlset>")
    crawled = crawl([(site.url("/sitemap.xml"), "Birds")], "--growth", 0)
    assert set(crawled.listed) == set(paths[1:])
    assert crawled.query("select count(*) from examples")[0][0] <= 60


def test_odd_headers_and_stubs_lead_where_a_browser_would_go(site, crawl):
    def two_locations(request):
        request.wfile.write(
            b"HTTP/1.1 302 Found\r\nLocation: /first\r\nLocation: /second\r\nContent-Length: 0\r\n\r\n"
        )
        return HANG_UP

    site.add("/two", two_locations)
    site.redirect("/latin", "/caf\xe9")
    site.add("/header", "Moved", headers={"Refresh": "0; url=/refreshed"})
    site.add("/stub", '<title>Moved</title><script>window.location.replace("/replaced");</script>')
    site.add("/stays", page("birds", 7, head='<script>if (isPhone) location = "/phone"</script>'))
    site.add("/long", page("birds", 1), headers={"Content-Security-Policy": "x" * 40_000})
    site.add("/copy", page("birds", 2), headers={"Link": '</next>; rel="next", </original>; rel="canonical"'})
    site.add("/original", page("birds", 2))
    site.add(
        "/xhtml", '<?xml version="1.0"?>' + page("birds", 3), headers={"Content-Type": "application/xml"}
    )
    site.add("/data", "<owls><owl/></owls>", headers={"Content-Type": "application/xml"})
    site.add("/pdf", pdf("Owls", text("birds", 4)), headers={"Content-Type": "application/force-download"})
    site.fallback = lambda request: page("birds", request.path)
    starts = ["/two", "/latin", "/header", "/stub", "/stays", "/long", "/copy", "/xhtml", "/data", "/pdf"]
    site.add("/", page("birds", links=starts))
    ends = [
        "/first",
        "/caf%E9",
        "/refreshed",
        "/replaced",
        "/stays",
        "/long",
        "/original",
        "/next",
        "/xhtml",
        "/pdf",
    ]
    assert set(crawl(site.url("/"), "--min-score", 0, "--min-relevance", 0, "--growth", 0).listed) == {
        "/",
        *ends,
    }


def test_a_timeout_is_not_taken_for_a_tls_failure(site, crawl):
    site.add("/", page("birds", links=["/birth-certificate"]))
    site.add("/birth-certificate", lambda request: time.sleep(2))
    assert crawl(site.url("/"), "-s", "DOWNLOAD_TIMEOUT=0.7").reasons == {
        "/birth-certificate": "took too long"
    }


def test_a_pdf_with_a_heavy_figure_on_its_first_page_is_read():
    figure = ") Tj ET " + "10 20 m 30 40 l S\n" * 50_000 + "BT /F1 10 Tf (and herons"
    body = read_document(pdf("Map", "Owls" + figure)).page.sections["body"]
    assert "Owls" in body and "herons" in body


def test_a_pdf_that_chromium_printed_is_read(chromium):
    tab = chromium.new_page()
    lines = "".join(
        f'<line x1="{n % 500}" y1="0" x2="{n % 317}" y2="200" stroke="red"/>' for n in range(20_000)
    )
    tab.set_content(f"<title>Barn owls</title><svg width=500 height=200>{lines}</svg><p>{text('birds', 0)}")
    found = read_document(tab.pdf()).page
    assert found.title == "Barn owls" and text("birds", 0).split()[:8] == found.sections["body"].split()[:8]


@pytest.mark.parametrize("encoding", ["br", "zstd", "gzip"])
def test_compressed_records_of_a_warc_file(tmp_path, encoding):
    body = {"br": brotli, "zstd": zstd, "gzip": gzip}[encoding].compress(b"<title>Owls</title><p>They nest.")
    headers = StatusAndHeaders("200 OK", [("Content-Encoding", encoding)], protocol="HTTP/1.1")
    with (tmp_path / "a.warc").open("wb") as file:
        writer = WARCWriter(file, gzip=False)
        record = writer.create_warc_record(
            "http://a.test/", "response", io.BytesIO(body), http_headers=headers
        )
        writer.write_record(record)
    assert [reading.page.title for reading in read_warc(tmp_path / "a.warc")] == ["Owls"]


@pytest.mark.parametrize("attribute", ['a{}="<"', 'a{}=">"', 'a{}=b"', "a{}<"])
def test_no_tag_escapes_the_limit_on_attributes(attribute):
    with pytest.raises(InputError, match="attributes"):
        read_html(f"<p {' '.join(map(attribute.format, range(1500)))}>Owls")
