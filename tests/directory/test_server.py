import pytest

from crawler.store.search import add_to_index, page_text, unindexed_ids


def text_of(selector):
    return " ".join(" ".join(selector.xpath(".//text()").getall()).split())


def test_one_host_does_not_fill_a_page(directory, visitor):
    for number in range(50):
        directory.add(f"Big {number}", confidence=0.99 - number / 1000)
    directory.add("Small", url="https://small.example/", confidence=0.6)
    directory.add("Best", url="https://best.example/", confidence=1)
    assert visitor.titles("/category/2")[:6] == ["Best", "Big 0", "Big 1", "Big 2", "Small", "Big 3"]
    assert visitor.titles("/category/2?page=2")[-1] == "Big 49"


def test_breadcrumbs_lead_back_up(nature, visitor):
    assert text_of(visitor.get("/category/2").css(".crumbs")) == "Web directory Nature Birds"


def test_search_finds_listed_pages_by_their_text_and_prefers_titles(nature, visitor):
    nature.add("On wings")
    titles = visitor.titles("/search", q="the wing")
    assert (titles[0], sorted(titles[1:])) == ("On wings", ["Barn owl", "Swift"])
    assert visitor.get("/search", q="silent feather").css("mark::text").getall() == ["feathers", "silent"]


@pytest.mark.parametrize(
    ("body", "query"),
    [
        ("Sova pálená", "PALENA"),
        ("猫头鹰在夜间捕食", "夜间"),
        ("Сова охотится", "сова"),
        ("उल्लू रात में", "उल्लू"),
    ],
)
def test_search_in_any_script(nature, visitor, body, query):
    nature.add("Found", body=body)
    assert visitor.titles("/search", q=query) == ["Found"]


@pytest.mark.parametrize("query", ['"owl', "owl*", "(owl", "owl AND", "-owl:", "owl\0", "^owl'; --"])
def test_query_is_never_syntax(nature, visitor, query):
    assert visitor.titles("/search", q=query) == ["Barn owl"]


def test_search_follows_rewritten_and_delisted_pages(nature, visitor):
    assert visitor.titles("/search", q="silent") == ["Barn owl"]
    nature.db.execute("update sections set body = 'It screeches.' where page_id = 1")
    nature.db.execute("update pages set excluded = 'noindex' where title = 'Oak'")
    assert visitor.titles("/search", q="silent") == []
    assert visitor.titles("/search", q="screeches") == ["Barn owl"]
    assert visitor.titles("/search", q="bark") == ["Birch"]


def test_page_rewritten_while_being_indexed_stays_due(nature):
    old = page_text(nature.db, 1)
    nature.db.execute("update sections set body = 'It screeches.' where page_id = 1")
    add_to_index(nature.db, {1: (old, old)})
    assert 1 in unindexed_ids(nature.db)


def test_vague_search_still_finds_the_title(directory, visitor, monkeypatch):
    monkeypatch.setattr("crawler.store.search.MAX_RANKED", 3)
    for title in ("A", "B", "C", "D", "Owls"):
        directory.add(title, body="owls")
    assert visitor.titles("/search", q="owl")[0] == "Owls"
    assert "or more" in text_of(visitor.get("/search", q="owl").css(".lede"))


def test_overview_counts_the_crawl(nature, visitor):
    nature.add("Mortgages", None)
    nature.link("https://example.org/drafts", "skipped", reason="robots.txt")
    nature.link("https://example.org/next", "waiting")
    page = visitor.get("/overview")
    assert page.css(".figures dd::text").getall() == ["5", "8", "75%", "4", "1"]
    assert [text_of(table) for table in page.css(".bars")][1:] == [
        "example.org 5",
        "robots.txt 1",
        "off topic 2 duplicate 1",
    ]


def test_overview_charts_the_share_in_the_order_of_fetching(directory, visitor):
    for number in range(20):
        directory.add(f"Page {number}", "Birds" if number < 10 else None)
    assert visitor.get("/overview").css("polyline").attrib["points"] == "0.0,0.0 100.0,100.0"


@pytest.mark.parametrize(
    "address", ["/", "/search", "/search?q=!&page=-1", "/overview", "/review?queue=x&page=x"]
)
def test_empty_directory_is_served(visitor, address):
    assert visitor.get(address).css("h1")


def test_unsure_pages_are_queued_until_they_are_filed(nature, visitor):
    elm = nature.add("Elm", body="Rough bark and leaves.", confidence=0.4)
    nature.train()
    page = visitor.get("/review", queue="category")
    assert page.css("button[name=path]::attr(value)").getall()[:2] == ["Nature/Birds", "Nature/Trees"]
    visitor.post(f"/page/{elm}/file", path="Nature/Trees")
    assert nature.listed()["Elm"] == "Nature/Trees"
    assert visitor.titles("/review", queue="category") == []


def test_kept_category_leaves_the_queue(nature, visitor):
    id = nature.category("Nature/Trees", origin="grown")
    assert visitor.get("/review", queue="grown").css(".card h3 a::text").getall() == ["Nature › Trees"]
    assert not visitor.post(f"/category/{id}/keep", back="/review?queue=grown").css(".card")


def test_categories_are_renamed_moved_merged_and_removed(nature, visitor):
    birds, trees, space = map(nature.category, ("Nature/Birds", "Nature/Trees", "Space"))
    visitor.post(f"/category/{birds}/rename", name="Wildlife")
    visitor.post(f"/category/{birds}/move", path="")
    merged = visitor.post(f"/category/{trees}/merge", path="Wildlife", back=f"/category/{trees}/edit?")
    visitor.post(f"/category/{space}/remove")
    assert merged.css("h1::text").get() == "Wildlife"
    assert nature.listed() == dict.fromkeys(["Barn owl", "Swift", "Oak", "Birch"], "Wildlife")


def test_mistaken_edit_says_why_and_changes_nothing(nature, visitor):
    before = nature.listed()
    assert "no category 'Fish'" in text_of(visitor.post("/category/2/merge", path="Fish").css("[role=alert]"))
    assert "is gone" in text_of(visitor.post("/category/99/remove").css("[role=alert]"))
    assert nature.listed() == before
    assert visitor.client.get("/category/99").status_code == 404
    assert visitor.client.get("/explain?url=ftp://example.org/").status_code == 400


def test_other_sites_and_host_names_are_refused(nature, visitor):
    client, form = visitor.client, {"token": visitor.token()}
    assert client.post("/page/1/reject").status_code == 403
    assert client.post("/classify", data={"token": "gúess"}).status_code == 403
    assert (
        client.post("/page/1/reject", data=form, headers={"Origin": "http://localhost:1"}).status_code == 403
    )
    assert client.post("/page/1/reject", data=form, headers={"Host": "other.example"}).status_code >= 400
    assert client.get("/page/1/reject", query_string=form).status_code == 405
    assert client.get("/", headers={"Host": "other.example"}).status_code == 400
    assert "Barn owl" in nature.listed()


@pytest.mark.parametrize("back", ["https://other.example/", "//other.example", "/\\other.example", "/\n"])
def test_form_never_leads_to_another_site(nature, visitor, back):
    assert (
        visitor.client.post("/page/1/reject", data={"token": visitor.token(), "back": back}).location == "/"
    )


def test_crawled_markup_stays_text(hostile, visitor):
    addresses = [
        "/",
        "/category/1",
        "/category/1/edit",
        "/category/1/terms",
        "/overview",
        "/review?queue=grown",
    ]
    visitor.post("/category/1/describe", description="Other")
    visitor.post("/page/3/file", path=hostile.replace("/", ""))
    addresses += ["/changes", "/changes/2", "/new", "/export", "/edit?pattern=*", "/crawl"]
    addresses += ["/review?queue=category", "/search?q=owl<img>", "/explain?url=example.org/?a='b'%26c"]
    for page in map(visitor.get, addresses):
        assert "{{ 7 * 7 }}" in page.get()
        assert not page.css("img, [onerror], [href^=javascript]")
