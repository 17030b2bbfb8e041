import ssl
import subprocess
import time
from itertools import pairwise

import pytest

from tests.corpus import add_section, page
from tests.loopback import HANG_UP, Reply


def gaps(times):
    return [later - earlier for earlier, later in pairwise(times)]


def in_turn(*replies):
    """Answers with each reply once, and then with the last."""
    waiting = list(replies)
    return lambda request: waiting.pop(0) if len(waiting) > 1 else waiting[0]


def test_disallowed_page_is_never_requested_however_it_is_reached(site, crawl):
    site.add("/robots.txt", "\ufeffUser-agent: *\nDisallow: /\n\nUser-agent: WebGrove\nDisallow: /no\n")
    site.add("/", page("birds", links=["/no/link", "/moved", "/refresh"]))
    site.redirect("/moved", "/no/redirect")
    site.add("/refresh", '<meta http-equiv="refresh" content="0; url=/no/refresh">')
    crawled = crawl(f"{site.url('/')},{site.url('/no/seed')}")
    assert sorted(site.requested) == ["/", "/moved", "/refresh", "/robots.txt"]
    refused = {path for path, why in crawled.reasons.items() if why == "disallowed by robots.txt"}
    assert refused == {"/no/seed", "/no/link", "/no/redirect", "/no/refresh"}
    assert "/no/seed: disallowed by robots.txt" in crawled.stderr


def test_redirected_robots_txt_applies(site, crawl):
    site.redirect("/robots.txt", "/rules")
    site.add("/rules", "User-agent: *\nDisallow: /no")
    site.add("/", page("birds", links=["/no"]))
    crawl(site.url("/"))
    assert site.requested == ["/robots.txt", "/rules", "/"]


@pytest.mark.parametrize("failure", [Reply(status=503), HANG_UP], ids=["503", "dropped"])
def test_nothing_is_fetched_until_robots_txt_answers(sites, crawl, failure):
    site, shaky = sites(), sites()
    site.add("/", page("birds", links=[shaky.url("/")]))
    shaky.add("/robots.txt", failure)
    shaky.add("/", page("birds", 1))
    assert "run the same command later" in crawl(site.url("/")).stderr
    assert not shaky.pages_requested
    shaky.add("/robots.txt", status=403)
    crawl(site.url("/"))
    assert shaky.pages_requested == ["/"]


def test_delay_holds_for_each_host_and_crawl_delay_holds_up_no_other(sites, crawl):
    slow, quick = sites(), sites()
    slow.add("/robots.txt", "User-agent: *\nCrawl-delay: 1.5")
    add_section(slow, "birds", 3)
    add_section(quick, "stars", 8)
    crawl([(slow.url("/birds/0"), "Birds"), (quick.url("/stars/0"), "Stars")], "--delay", 0.1)
    assert min(gaps(slow.times)) >= 1.5 and min(gaps(quick.times)) >= 0.1
    assert len(quick.pages_requested) == 8 and quick.times[-1] < slow.times[-1]


def test_host_rests_as_asked_and_the_page_is_tried_again(site, crawl):
    site.add("/", page("birds", links=["/busy"]))
    site.add(
        "/busy", in_turn(Reply(status=429, headers={"Retry-After": 2}), Reply(status=503), page("birds", 1))
    )
    assert "/busy" in crawl(site.url("/")).listed
    assert min(gaps(site.times)[-2:]) >= 2


def test_long_retry_after_outlasts_the_run(site, crawl):
    site.add("/", page("birds", links=["/busy"]))
    site.add("/busy", status=503, headers={"Retry-After": 3600})
    crawl(site.url("/"))
    crawl(site.url("/"))
    assert site.pages_requested == ["/", "/busy"]


def test_broken_page_is_given_up_after_three_tries(site, crawl):
    site.add("/", page("birds", links=["/broken"]))
    site.add("/broken", status=500)
    assert crawl(site.url("/")).reasons["/broken"] == "HTTP 500"
    assert site.requested.count("/broken") == 3


def test_nofollow_and_noindex_in_every_form(site, crawl):
    forms = {
        "meta": {"head": '<META NAME="Robots" CONTENT="NOINDEX NOFOLLOW">'},
        "none": {"head": '<meta name="webgrove" content="none">'},
        "header": {"headers": {"X-Robots-Tag": "max-snippet: 5, noindex, nofollow"}},
        "ours": {"headers": {"X-Robots-Tag": "webgrove: none"}},
        "theirs": {"headers": {"X-Robots-Tag": "otherbot: noindex, nofollow"}},
    }
    for name, form in forms.items():
        html = page("birds", name, [f"/{name}/next"], form.get("head", ""))
        site.add(f"/{name}", html, headers=form.get("headers"))
    shunned = '<a rel="ugc NOFOLLOW" href="/shunned">Owls</a><a rel="nofollow" href="/theirs/next">Owls</a>'
    site.add("/", page("birds", links=[f"/{name}" for name in forms], body=shunned))
    crawled = crawl(site.url("/"))
    assert set(crawled.listed) == {"/", "/theirs"}
    assert set(site.pages_requested) == {"/", "/theirs/next", *(f"/{name}" for name in forms)}


def test_slow_and_dead_hosts_hold_up_no_other(sites, crawl):
    site, slow, dead = sites(), sites(), sites()
    answered = []

    def late(request):
        time.sleep(3)
        answered.append(time.monotonic())
        return page("birds", request.path)

    slow.fallback = late
    dead.add("/robots.txt", HANG_UP)
    others = [it.url(f"/{n}") for it in (slow, dead) for n in range(8)]
    paths = add_section(site, "birds", 30, also=others)
    assert set(paths) <= set(crawl(site.url("/birds/0")).listed)
    assert site.times[-1] < max(answered)


def test_user_agent_is_honest_and_names_the_contact(site, crawl):
    site.add("/", page("birds"))
    crawl(site.url("/"), "--contact", "https://library.test/crawler")
    assert {headers["User-Agent"] for headers in site.headers} == {
        "webgrove/0.1 (+https://library.test/crawler)"
    }
    assert "one line" in crawl(site.url("/"), "--contact", "a\r\nX: y", status=2).stderr


def test_certificates_are_verified(sites, crawl, tmp_path):
    pem = tmp_path / "self-signed.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1"
    subprocess.run([*command.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(pem)
    site = sites(tls=context)
    site.add("/", page("birds"))
    assert "TLS failed" in crawl(site.url("/"), status=1).stderr
    assert not site.requested
