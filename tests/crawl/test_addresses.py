from tests.conftest import Crawled, crawl_with_stub
from tests.corpus import page
from tests.loopback import Reply


def test_one_page_under_many_spellings_is_fetched_once(site, crawl):
    spellings = [
        "/a~b?x=1&y=2",
        "/c/../a~b?x=1&y=2#top",
        "/a%7Eb?y=2&x=1",
        "/a~b;jsessionid=9?x=1&y=2&utm_source=z",
    ]
    site.add("/", page("birds", links=[*spellings, "http://[oops", "/space ü|", "/copy", "/real"]))
    site.add("/copy", page("birds", 1, head='<link rel="canonical" href="/real">'))
    site.add("/real", page("birds", 1))
    crawled = crawl(site.url("/"))
    assert sorted(site.pages_requested) == ["/", "/a~b?x=1&y=2", "/copy", "/real", "/space%20%C3%BC|"]
    assert set(crawled.listed) == {"/", "/real"}


def test_pages_that_all_claim_the_front_page_as_canonical_are_kept(site, crawl):
    for path in ("/", "/a", "/b"):
        site.add(path, page("birds", path, ["/a", "/b"], '<link rel="canonical" href="/">'))
    assert set(crawl(site.url("/")).listed) == {"/", "/a", "/b"}


def test_redirects(site, crawl):
    def gate(request):
        if request.headers["Cookie"] == "seen=1":
            return page("birds", links=["/loop", "/one", "/two", "/endless/0"])
        return Reply(status=302, headers={"Location": "/", "Set-Cookie": "seen=1"})

    site.add("/", gate)
    for source, target in [("/loop", "/pool"), ("/pool", "/loop"), ("/one", "/end"), ("/two", "/end")]:
        site.redirect(source, target)
    site.add("/end", page("birds", 1))
    site.fallback = lambda request: Reply(status=301, headers={"Location": request.path + "0"})
    crawled = crawl([(site.url("/"), "Birds"), (site.url("/one"), "Owls")])
    assert crawled.listed == {"/": "Birds", "/end": "Owls"}
    assert {"redirect loop", "more than 10 redirects"} <= set(crawled.reasons.values())
    assert site.requested.count("/end") == 1 and len(site.requested) < 25


def test_other_schemes_and_hosts_get_a_reason_and_no_request(sites, webgrove, tmp_path):
    site, other = sites(), sites()
    secret = tmp_path / "secret.html"
    secret.write_text(page("birds", 1))
    refused = [secret.as_uri(), "data:text/html,owl", f"ftp://{other.host}/owl", other.url("/out")]
    site.add("/", page("birds", links=[*refused, "/to-file", "/to-other", "/" + "x" * 3000]))
    site.redirect("/to-file", secret.as_uri())
    site.redirect("/to-other", other.url("/moved"))
    webgrove("crawl", site.url("/"), "--hosts", site.host, "--delay", 0)
    crawled = Crawled(tmp_path / "directory.db")
    assert not other.requested and list(crawled.pages) == ["/"]
    skipped = crawled.query("select reason, count(*) from frontier where state = 'skipped' group by 1")
    assert dict(skipped) == {"not http or https": 3, "outside hosts": 2, "URL too long": 1}


def test_private_address_is_contacted_only_if_named(sites, tmp_path):
    site, other = sites(), sites()
    port = site.origin.rpartition(":")[2]
    hidden = [
        other.url("/literal"),
        f"http://inner.test:{port}/name",
        f"http://[::ffff:127.0.0.1]:{port}/six",
    ]
    site.add("/", page("birds", links=[*hidden, f"http://2130706433:{port}/number"]))
    _, crawled = crawl_with_stub(tmp_path, f"http://named.test:{port}/")
    assert site.requested == ["/robots.txt", "/"] and not other.requested
    assert crawled.reasons == dict.fromkeys(["/literal", "/name", "/six", "/number"], "private address")


def test_odd_hosts_resolve_as_in_a_browser_and_no_other_is_looked_up(site, tmp_path):
    port = site.origin.rpartition(":")[2]
    names = ["bücher.ours.test", "under_score.ours.test", "DOT.ours.test.", "notours.test"]
    site.add("/", page("birds", links=[f"http://{name}:{port}/{n}" for n, name in enumerate(names)]))
    looked_up, _ = crawl_with_stub(tmp_path, f"http://ours.test:{port}/", "--hosts", "ours.test")
    assert sorted(site.pages_requested) == ["/", "/0", "/1", "/2"]
    assert "xn--bcher-kva.ours.test" in looked_up and "notours.test" not in looked_up
