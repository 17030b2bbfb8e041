import pytest
from playwright.sync_api import expect

from crawler.directory.listing import Listing
from crawler.exports import site
from crawler.exports.output import replace_folder
from tests.conftest import wait_until


@pytest.fixture
def open_site(directory, tmp_path, tab):
    def open_site():
        replace_folder(tmp_path / "site", site.write(Listing(directory.db)))
        tab.goto((tmp_path / "site/index.html").as_uri())

    return open_site


def search(tab, query):
    tab.get_by_role("searchbox").fill(query)
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    expect(tab.get_by_role("status")).to_contain_text(query)
    return tab.locator(".entry h3").all_inner_texts()


def test_site_is_searched_from_a_disk(nature, open_site, tab, monkeypatch):
    monkeypatch.setattr("crawler.exports.site_search.POSTINGS_A_FILE", 5)
    monkeypatch.setattr("crawler.exports.site_search.ENTRIES_A_FILE", 2)
    nature.add("Sova pálená", description="猫头鹰在夜间捕食. Сова.")
    nature.add("Hunters of the night", "Space")
    open_site()
    assert search(tab, "the night hunters") == ["Hunters of the night", "Barn owl"]
    assert search(tab, "bird") == ["Barn owl", "Sova pálená", "Swift"]
    assert search(tab, "tax") == []
    assert search(tab, "PALENÁ 夜间捕 сова") == ["Sova pálená"]
    tab.get_by_role("link", name="Nature › Birds").click()
    expect(tab.locator("h1")).to_have_text("Birds")


TITLES = """Moons of Mars; Mars; Marie Curie; March; Beethoven; Honey bee; Bees; Spiral galaxies;
    Puppy; Hunting; Ёлки; Πουλιά; Łódź; Straße; The Who; Who flew; 仓鸮 猫头鹰"""
SEARCHES = {
    "Mars": ["Mars", "Moons of Mars"],
    "bees": ["Bees", "Honey bee"],
    "bee": ["Honey bee", "Bees"],
    "galaxy": ["Spiral galaxies"],
    "puppies": ["Puppy"],
    "hunted": ["Hunting"],
    "елки": ["Ёлки"],
    "ёлка": ["Ёлки"],
    "ΠΟΥΛΙΑ": ["Πουλιά"],
    "lodz": ["Łódź"],
    "strasse": ["Straße"],
    "the who": ["The Who"],
    "猫头鹰": ["仓鸮 猫头鹰"],
    "beet": [],
}


@pytest.mark.parametrize("is_live", [False, True])
def test_both_searches_agree(directory, open_site, visitor, tab, request, is_live):
    for number, title in enumerate(TITLES.split(";")):
        directory.add(title.strip(), url=f"https://example.org/{number}/", description="Seen in March.")
    visitor.get("/")  # which fills the index
    tab.goto(request.getfixturevalue("server")) if is_live else open_site()
    assert {query: search(tab, query) for query in SEARCHES} == SEARCHES
    search(tab, "Mars")
    assert not tab.locator("mark").count()
    tab.get_by_role("searchbox").fill("https://example.org/1")
    tab.keyboard.press("Enter")
    expect(tab.locator("h1" if is_live else ".entry h3")).to_have_text("Mars")


@pytest.mark.parametrize("is_live", [False, True])
def test_a_category_is_sorted(directory, open_site, tab, request, is_live):
    for title, published in [("swift", "2020-01-01"), ("“Émeu”", None), ("Owl", "2024-01-01")]:
        directory.add(title, "Birds", published=published)
    directory.category("Birds", origin="grown")
    tab.goto(request.getfixturevalue("server")) if is_live else open_site()
    assert tab.locator(".badge").count() == is_live
    for order, titles in [("By title", "“Émeu” Owl swift"), ("Newest first", "Owl swift “Émeu”")]:
        tab.get_by_role("link", name=order).click()
        expect(tab.locator(".entry h3")).to_have_text(titles.split())


def test_site_search_shows_more_on_request(directory, open_site, tab):
    for number in range(25):
        directory.add(f"Finch {number}")
    open_site()
    assert len(search(tab, "finches")) == 20
    tab.get_by_role("button", name="More results").click()
    expect(tab.locator(".entry")).to_have_count(25)
    expect(tab.locator("#more")).to_be_hidden()


def test_crawled_markup_stays_text_in_the_site(hostile, open_site, tab):
    open_site()
    assert sorted(search(tab, "owl")) == [hostile, "Scripted owl"]
    assert tab.locator("img, [href^=javascript]").count() == 0


def test_site_works_by_keyboard_on_a_dark_phone(nature, open_site, tab):
    nature.add("W" * 150, description="w" * 300)
    tab.set_viewport_size({"width": 320, "height": 640})
    tab.emulate_media(color_scheme="dark")
    open_site()
    for key in ("Tab", "Enter", "Tab", "Tab", "Enter"):  # skip to the content, pass Nature, open Birds
        tab.keyboard.press(key)
    expect(tab.locator("h1")).to_have_text("Birds")
    expect(tab.locator("body")).to_have_css("background-color", "rgb(18, 24, 21)")
    assert tab.evaluate("document.documentElement.scrollWidth") == 320


def test_server_is_live_and_corrects_in_one_click(nature, no_learning, server, tab):
    nature.add("Elm", body="Rough bark and leaves.", confidence=0.4)
    nature.train()
    tab.goto(f"{server}/review?queue=category")
    tab.get_by_role("button", name="Nature › Trees").click()
    expect(tab.get_by_role("status")).to_contain_text("“Elm” in Nature/Trees: 1 page moved.")
    assert nature.listed()["Elm"] == "Nature/Trees"

    tab.goto(f"{server}/category/3/edit")
    expect(tab.locator("#terms")).to_contain_text("bark")

    tab.goto(f"{server}/overview")
    nature.add("Heron", body="It wades in marshes.")
    expect(tab.locator(".figures dd").nth(1)).to_have_text("9", timeout=30_000)
    wait_until(lambda: search(tab, "marsh") == ["Heron"])
