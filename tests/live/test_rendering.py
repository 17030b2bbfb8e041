"""Pages that are built in the browser, and the rules that the browser keeps to."""

import json
import subprocess
import time

import psutil
import pytest

from crawler.engine.browser import find_chromium
from tests import corpus
from tests.conftest import COMMAND, wait_until
from tests.loopback import Reply

pytestmark = pytest.mark.skipif(not find_chromium(), reason="there is no chromium on PATH")

APP = """
async function show() {
  const route = location.hash.slice(1).split("?")[0].replace(/^\\/?$/, "/0");
  const { title, text } = await (await fetch("/api" + route)).json();
  document.title = title;
  document.getElementById("app").innerHTML = `<h1>${title}</h1><p>${text}</p>
    <a href="#/">Home</a> <a href="#/1">One</a> <a href="#/2">Two</a> <a href="#${route}?id=top">Top</a>
    <a href="/plain">Plain</a>`;
}
show();
"""
SHELL = '<!doctype html><title>App</title><noscript>Enable JavaScript.</noscript><div id="app"></div>{}'
DESCRIPTION = '<meta name="description" content="All about owls and their nests.">'
SCRIPT = {"Content-Type": "text/javascript"}


def built(topic, number, script=""):
    """A shell that runs a script, and then writes an article."""
    article = json.dumps(f"<p>{corpus.text(topic, number)}</p>")
    return SHELL.format(f"<script>(async () => {{ {script}; app.innerHTML += {article} }})()</script>")


@pytest.fixture
def app(site):
    site.add("/", SHELL.format('<script src="/app.js"></script>'), headers={"ETag": '"shell"'})
    site.add("/app.js", APP, headers=SCRIPT)
    site.add("/plain", corpus.page("birds", 9, body='<script src="/unwanted.js"></script>'))
    for number in range(3):
        site.add(
            f"/api/{number}", json.dumps({"title": f"Bird {number}", "text": corpus.text("birds", number)})
        )
    return site


def test_routes_of_an_application_are_pages_and_the_rest_stays_plain(app, crawl, webgrove):
    crawled = crawl([(app.url("/"), "Birds")], "--min-score", 0)
    assert sorted(crawled.listed) == ["/", "/#/1", "/#/2", "/plain"]
    assert crawled.query("select title from pages where url like '%#/2'") == [("Bird 2",)]
    assert crawled.query("select * from rendered") == [("127.0.0.1",)]
    assert (app.requested.count("/app.js"), "/unwanted.js" in app.requested) == (1, False)

    app.add("/api/1", json.dumps({"title": "Bird 1", "text": corpus.text("birds", 50)}))
    assert webgrove("refresh", "--delay", 0).stdout.split() == ["changed", app.url("/#/1")]


def test_shell_is_counted_without_a_browser_and_read_once_there_is_one(app, crawl, monkeypatch):
    app.add("/described", built("birds", 7).replace("<noscript>Enable JavaScript.</noscript>", DESCRIPTION))
    seeds = [(app.url(path), "Birds") for path in ("/plain", "/#/1", "/described")]
    with monkeypatch.context() as patch:
        patch.setenv("WEBGROVE_CHROMIUM", "no-such-browser")
        assert "2 pages need a browser to be read. Install" in crawl(seeds).stderr
        assert "there is no browser" in crawl(seeds, "--render", "always", status=2).stderr
    assert "/#/1" not in crawl(seeds, "--render", "never").listed
    assert "/app.js" not in app.requested
    crawled = crawl(seeds, "--render", "auto")
    assert {"/#/1", "/described"} <= set(crawled.listed) and "need a browser" not in crawled.stderr
    assert crawled.query("select * from sections where body = ''") == []


def test_browser_asks_for_nothing_that_the_crawl_would_not(site, sites, crawl):
    outside = sites()
    sites.made.remove(outside)  # so that it is not among the hosts
    away = outside.url("/away")
    site.add("/robots.txt", "User-agent: *\nDisallow: /private")
    site.redirect("/hop", away)
    site.add("/data", "fine")
    attempts = f"""
        for (const url of ["{away}", "/hop", "/fenced", "/data"]) await fetch(url).catch(() => 0);
        await fetch("/post", {{method: "POST"}}).catch(() => 0);
        navigator.sendBeacon("/beacon"); new WebSocket("{away.replace("http", "ws")}");
        new WebSocket("{site.url("/socket").replace("http", "ws")}"); new EventSource("/events");
        navigator.serviceWorker.register("/worker.js").catch(() => 0); window.open("/private/popup");
        new Worker(URL.createObjectURL(new Blob(['fetch("{away}")'])));
        new FontFace("a", "url(/font)").load().catch(() => 0);
        app.innerHTML = `<img src=/image><video src=/film autoplay></video>
            <iframe src=/private/frame></iframe>
            <link rel=prefetch href={away}><link rel=preconnect href={away}><link rel=stylesheet href=/style>`
    """
    site.add("/", built("birds", 0, attempts))
    site.add("/leaves", built("birds", 1, 'await 0; window["loca" + "tion"].assign("/private/page"); return'))
    try:
        crawled = crawl([(site.url("/"), "Birds"), (site.url("/leaves"), "Birds")], "--exclude", "*/fenced")
    finally:
        outside.close()
    assert list(crawled.listed) == ["/"]
    assert (outside.requested, sorted(site.pages_requested)) == ([], ["/", "/data", "/hop", "/leaves"])
    assert crawled.reasons["/private/page"] == "disallowed by robots.txt"


def test_page_reads_another_origin_only_if_that_allows_it(sites, crawl):
    site, other = sites(), sites()
    other.add("/secret", "xyzzy")
    other.add("/open", "plugh", headers={"Access-Control-Allow-Origin": "*"})
    read = 'app.innerHTML += await fetch("{}").then((it) => it.text()).catch(() => "")'
    site.add("/", built("birds", 0, ";".join(read.format(other.url(it)) for it in ("/secret", "/open"))))
    ((body,),) = crawl([(site.url("/"), "Birds")]).query("select body from sections")
    assert "plugh" in body and "xyzzy" not in body


def test_page_that_hangs_costs_only_itself(site, crawl):
    site.add("/hangs", built("birds", 0, "while (true);"))
    site.add("/ticks", built("birds", 2, "setInterval(() => app.append('x'), 20)"))
    site.add("/late", built("birds", 3, "await new Promise((go) => setTimeout(go, 800))"))
    seeds = [(site.url(path), "Birds") for path in ("/hangs", "/ticks", "/late")]
    crawled = crawl(seeds, "-s", "RENDER_TIMEOUT=15")
    assert sorted(crawled.listed) == ["/late", "/ticks"]
    assert crawled.reasons == {"/hangs": "cannot be rendered: its scripts took too long"}


def test_page_that_eats_memory_costs_only_itself(site, crawl):
    greedy = "const kept = []; while (true) kept.push(new Uint8Array(5e7).fill(1))"
    site.add("/eats", built("birds", 0, greedy))
    site.add("/calm", built("birds", 1))
    crawled = crawl([(site.url(path), "Birds") for path in ("/eats", "/calm")], "-s", "RENDER_TIMEOUT=100")
    assert list(crawled.listed) == ["/calm"]
    assert crawled.reasons == {"/eats": "cannot be rendered: it crashed the browser"}


def test_crawl_outlives_its_browser_and_leaves_none_behind(site, tmp_path):
    site.add("/", built("birds", 0, 'await fetch("/slow")'))
    site.add("/slow", lambda request: time.sleep(5) or Reply())
    command = [*COMMAND, "crawl", site.url("/"), "--hosts", "127.0.0.1"]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.DEVNULL) as process:

        def browsers():
            return [it for it in psutil.Process(process.pid).children(recursive=True) if "chrom" in it.name()]

        wait_until(lambda: "/slow" in site.requested)
        browsers()[0].kill()
        wait_until(lambda: site.requested.count("/slow") == 2)
        family = psutil.Process(process.pid).children(recursive=True)
        assert browsers()
        process.kill()

    def is_gone(it):
        try:
            return it.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    wait_until(lambda: all(map(is_gone, family)))
