"""The whole job in a browser: from an empty folder to a download."""

import re
import subprocess
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from urllib.request import urlopen

import feedparser
import pytest
from playwright.sync_api import expect

import crawler
from crawler.server.app import create_app
from crawler.server.upkeep import Upkeep
from crawler.server.views import MOST_FETCHES
from crawler.store.database import is_busy
from tests import corpus
from tests.conftest import wait_until
from tests.directory.conftest import Visitor, serving
from tests.loopback import Reply
from tests.reading.pdf import pdf

TERMINAL = re.compile(r"webgrove (?:crawl|review|reclassify|file|explain|serve)|\s--\w")
LONG = 90_000  # ms


@pytest.fixture
def seeds(site):
    others = [*corpus.add_section(site, "money", 12)[:1]]
    return {
        topic: [site.url(it) for it in corpus.add_section(site, topic, 20, also=others)[:3]]
        for topic in ("birds", "trees")
    }


@pytest.fixture
def crawled(directory, seeds, crawl):
    crawl(
        [(url, f"Nature/{topic.title()}") for topic, urls in seeds.items() for url in urls], "--min-score", 0
    )
    return crawler.Directory(directory.path)


def start(tab, server, seeds, delay=0):
    tab.goto(server)
    tab.get_by_label("Title of the directory").fill("Outdoors")
    tab.get_by_label("Category", exact=True).fill("Birds")
    tab.get_by_label("Addresses of example pages").fill("\n".join(seeds["birds"]))
    tab.get_by_text("More options").click()
    tab.get_by_label("Only these sites").fill("127.0.0.1")
    tab.get_by_label("Seconds between").fill(str(delay))


@pytest.mark.parametrize("width", [1280, 340], ids=["desktop", "phone"])
def test_directory_is_started_stopped_continued_refreshed_and_downloaded(tmp_path, seeds, tab, width):
    tab.set_viewport_size({"width": width, "height": 700})
    with serving(tmp_path / "new.db") as server:
        start(tab, server, seeds, delay=0.3)
        trees = {
            "name": "trees.txt",
            "mimeType": "text/plain",
            "buffer": "\r\n".join(seeds["trees"]).encode(),
        }
        tab.locator("[type=file]").set_input_files(trees)
        tab.get_by_label("Category for the addresses").fill("Trees")
        tab.get_by_role("button", name="Start the crawl").click()
        expect(tab.locator("#progress")).to_contain_text("on topic", timeout=LONG)
        tab.get_by_role("button", name="Stop the crawl").click()
        expect(tab.get_by_role("status")).to_contain_text("Stopped", timeout=LONG)
        directory = crawler.Directory(tmp_path / "new.db")
        assert 6 <= directory.status().listed < 40

        tab.get_by_text("More options").click()
        tab.get_by_label("Seconds between").fill("0")
        tab.get_by_role("button", name="Continue the crawl").click()
        expect(tab.get_by_role("status")).to_contain_text("No promising link is left", timeout=LONG)
        assert [(it.path, it.pages) for it in directory.categories()] == [("Birds", 20), ("Trees", 20)]
        tab.get_by_role("button", name="Refresh the listed pages").click()
        expect(tab.get_by_role("status")).to_contain_text("40 unchanged", timeout=LONG)

        for page in (
            "",
            "review",
            "changes",
            "changes/2",
            "crawl",
            "edit",
            "category/1/edit",
            "new",
            "export",
        ):
            tab.goto(f"{server}/{page}")
            assert tab.evaluate("document.documentElement.scrollWidth") == width
            assert not TERMINAL.search(tab.locator("body").inner_text())
        with tab.expect_download() as download:
            tab.get_by_role("button", name="Download website").click()
        assert download.value.suggested_filename == "Outdoors.zip"
        with zipfile.ZipFile(download.value.path()) as site:
            assert b"Outdoors" in site.read("index.html")


def test_crawl_ends_with_the_server(tmp_path, seeds, site, tab):
    with serving(tmp_path / "new.db") as server:
        start(tab, server, seeds, delay=30)
        tab.get_by_role("button", name="Start the crawl").click()
        wait_until(lambda: site.requested)
        assert is_busy(tmp_path / "new.db")
    wait_until(lambda: not is_busy(tmp_path / "new.db"))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"urls": ""}, "at least one example"),
        ({"urls": "/etc/hostname"}, "not a web address"),
        ({"max_pages": "many"}, "max_pages"),
        ({"file": (b"url,category\nftp://127.0.0.1/,Birds", "../mine.csv")}, "../mine.csv, line 2"),
    ],
)
def test_bad_start_names_its_cause_and_makes_no_file(tmp_path, fields, cause):
    client = (app := create_app(Upkeep(tmp_path / "new.db"))).test_client()
    assert client.get("/review").location == "/crawl"
    form = {"category": "<Birds>", "urls": "http://127.0.0.1:9/", "hosts": "127.0.0.1"} | fields
    assert client.post("/crawl", data=form | {"file": ""}).status_code == 403
    if "file" in form:
        form["file"] = BytesIO(form["file"][0]), form["file"][1]
    response = client.post("/crawl", data=form | {"token": app.config["FORM_TOKEN"]})
    assert response.status_code == 400
    assert cause in response.text and 'value="&lt;Birds&gt;"' in response.text
    assert list(tmp_path.iterdir()) == []


def test_every_form_needs_the_token(nature, visitor):
    rules = [it.rule for it in visitor.client.application.url_map.iter_rules() if "POST" in it.methods]
    assert {visitor.client.post(re.sub("<.*>", "1", rule)).status_code for rule in rules} == {403}


def test_review_asks_the_same_by_keyboard_and_applies_itself(crawled, server, tab):
    with crawled.review(answering=False) as review:
        (first,) = review.questions(1)
    tab.goto(f"{server}/review")
    asked = tab.locator(".entry h3 a")
    expect(asked).to_have_attribute("href", first.url)
    tab.keyboard.press("n")
    expect(tab.get_by_role("status")).to_contain_text(f"Filed “{first.title}” as off topic")
    expect(asked).not_to_have_attribute("href", first.url)
    tab.keyboard.press("u")
    expect(asked).to_have_attribute("href", first.url)
    tab.keyboard.press("s")
    expect(asked).not_to_have_attribute("href", first.url)
    second = asked.inner_text()
    tab.keyboard.press("c")
    tab.get_by_label("Another category").select_option("Nature")
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_contain_text(f"Filed “{second}” in Nature")
    expect(tab.locator("#learning")).to_contain_text("up to date", timeout=LONG)
    assert crawled.changes(1)[0].summary == "Learnt from the edits"


def test_review_keeps_its_place(nature, no_learning, server, tab):
    for number in range(8):
        nature.add(f"Page {number}", f"Nature/Kind {number}")
        nature.category(f"Nature/Kind {number}", origin="grown")
    tab.goto(f"{server}/review?queue=grown")
    for key in "jjjj":
        tab.keyboard.press(key)
    place = tab.evaluate("scrollY")
    tab.keyboard.press("n")
    expect(tab.get_by_role("status")).to_have_text("Removed Nature/Kind 4 as off topic: 1 page dropped.")
    expect(tab.locator("[data-card]:focus h3")).to_have_text("Nature › Kind 5")
    assert tab.evaluate("scrollY") == place > 0


def test_entries_and_categories_are_edited_from_lists(nature, no_learning, server, tab):
    tab.goto(f"{server}/edit")
    tab.get_by_label("Name").fill("Night / day")
    tab.get_by_label("Inside").select_option("Nature")
    tab.get_by_label("What belongs there").fill("Owls & such")
    tab.get_by_role("button", name="Add category").click()
    expect(tab.get_by_role("status")).to_have_text("Added Nature/Night ∕ day.")

    tab.goto(f"{server}/category/2")
    tab.get_by_label("Select Swift").check()
    tab.get_by_label("All on this page").check()
    tab.get_by_label("File these in").select_option("Space")
    tab.get_by_role("button", name="File these").click()
    expect(tab.get_by_role("status")).to_have_text("Filed 2 pages in Space: 2 pages moved.")

    tab.goto(f"{server}/edit?pattern=*/oak")
    tab.get_by_role("link", name="Edit", exact=True).click()
    tab.get_by_label("Title").fill("The <b>oak</b>")
    tab.get_by_role("button", name="Save entry").click()
    expect(tab.locator("h1")).to_have_text("The <b>oak</b>")
    tab.goto(f"{server}/edit?pattern=*/oak")
    tab.get_by_role("button", name="Off topic").click()
    expect(tab.get_by_role("status")).to_contain_text("1 page dropped")

    tab.goto(f"{server}/changes")
    tab.get_by_role("button", name="Undo back to here").last.click()
    expect(tab.get_by_role("status")).to_contain_text("Undid: Added Nature/Night")
    assert nature.db.execute("select count(*) from pages where pinned or reworded").fetchone() == (0,)


def test_stale_undo_button_takes_nothing_back(nature, visitor):
    visitor.post("/page/1/reject")
    visitor.post("/page/2/reject")
    assert "other edits since" in visitor.post("/changes/1/undo").get()
    visitor.post("/changes/2/undo")
    assert "undone already" in visitor.post("/changes/2/undo").get()
    assert ("Swift" in nature.listed(), "Barn owl" in nature.listed()) == (True, False)


def test_classify_agrees_with_the_directory(crawled, directory, site, seeds):
    site.add("/hidden", corpus.page("birds", 90, head='<meta name="robots" content="noindex">'))
    site.add("/parked", "<title>Birds</title><p>This domain is for sale. Buy this domain.")
    site.add("/scan", Reply(pdf("Birds", ""), headers={"Content-Type": "application/pdf"}))
    crawled.file(site.url("/birds/7"), None)
    said = {
        "/scan": "no text",
        "/birds/7": "You filed it as",
        "/hidden": "noindex",
        "/parked": "parked domain",
        "/birds/8": "Belongs",
    }
    for path, words in said.items():
        verdict = Visitor(directory).post("/classify", url=site.url(path)).css("[role=status] p").getall()
        assert len(verdict) == 1 and words in verdict[0]


def test_slow_pages_to_classify_leave_the_server_free(crawled, directory, monkeypatch):
    release, waiting = threading.Event(), []

    def slowly(*_):
        waiting.append(1)
        release.wait(60)
        raise crawler.directory.api.InputError("Too slow.")

    monkeypatch.setattr(crawler.Directory, "classify", slowly)
    with ThreadPoolExecutor() as pool:
        for visitor in [Visitor(directory) for _ in range(MOST_FETCHES)]:
            form = {"token": visitor.token(), "url": "127.0.0.1/slow"}
            pool.submit(visitor.client.post, "/classify", data=form)
        wait_until(lambda: len(waiting) == MOST_FETCHES)
        refusal = Visitor(directory).post("/classify", url="127.0.0.1/slow").get()
        release.set()
    assert "still being fetched" in refusal


def test_why_never_calls_a_place_the_best_that_the_bars_do_not(nature):
    nature.add("Elm", body="Rough bark and leaves.", confidence=0.4)
    nature.train()
    told, oak = map(crawler.Directory(nature.path).explain, ("example.org/elm", "example.org/oak"))
    assert "fits best" in oak.reason and "fits best" not in told.reason
    assert "first choice is Nature/Trees" in told.reason and "Nature/Birds" in told.levels[1]


def test_feed_has_the_latest_entries_and_their_text_stays_text(hostile, directory, visitor):
    directory.add("Newest \x0b one", listed_at="2999-01-01T00:00:00Z")
    feed = feedparser.parse(visitor.client.get("/feed.xml").data)
    assert not feed.bozo
    assert [it.title for it in feed.entries] == ["Newest   one", "Plain", hostile]
    assert visitor.titles("/new")[0].startswith("Newest")


def test_printed_command_serves_the_demo_with_its_site(webgrove, tmp_path):
    printed = re.search("Browse the directory with: (.*)", webgrove("demo").stderr)[1]
    with subprocess.Popen(
        f"exec {printed} --port 0", shell=True, cwd=tmp_path, stderr=subprocess.PIPE
    ) as process:
        process.stderr.readline()
        try:
            entry = next(crawler.Directory(tmp_path / "demo.db").entries())
            assert entry.title in urlopen(entry.url).read().decode()
        finally:
            process.terminate()
