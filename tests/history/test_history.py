import json
import sqlite3
import time
from contextlib import closing
from datetime import UTC, datetime

import pytest
from click.testing import CliRunner
from parsel import Selector

from classifier.errors import InputError
from crawler.cli.commands.history import history
from crawler.reports.history.reading import read_history
from crawler.reports.history.stays import find_stays
from crawler.store.browsers import PageView
from tests import corpus

NOON = datetime(2025, 3, 1, 12, tzinfo=UTC).timestamp()
CODE = "https://example.org/1", "Python function raises an exception"
FOOD = "https://example.org/2", "Chicken soup recipe"
HOP, FRAME = ("https://example.org/hop", ""), ("https://ads.example/", "")


@pytest.fixture(autouse=True)
def surroundings(tmp_path, monkeypatch):
    """An empty folder, and clocks five hours behind UTC."""
    with monkeypatch.context() as patch:
        patch.chdir(tmp_path)
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


def chrome(db):
    db.execute("create table urls (id integer primary key, url, title)")
    db.execute("create table visits (url, visit_time, transition, visit_duration)")
    views = [(HOP, 0, 0x10000000), (CODE, 0, -0x60000000), (FRAME, 5, 0x30000003), (FOOD, 90, 0x30000001)]
    for id, (page, second, transition) in enumerate(views):
        db.execute("insert into urls values (?, ?, ?)", (id, *page))
        since_1601 = int(NOON + second + 11_644_473_600) * 10**6
        db.execute("insert into visits values (?, ?, ?, 0)", (id, since_1601, transition))


def firefox(db):
    db.execute("create table moz_places (id integer primary key, url, title)")
    db.execute("create table moz_historyvisits (id, from_visit, place_id, visit_date, visit_type)")
    for id, (page, second, kind) in enumerate([(HOP, 0, 1), (CODE, 0, 5), (FRAME, 5, 8), (FOOD, 90, 2)], 1):
        db.execute("insert into moz_places values (?, ?, ?)", (id, *page))
        row = id, id - 1, id, int(NOON + second) * 10**6, kind
        db.execute("insert into moz_historyvisits values (?, ?, ?, ?, ?)", row)


def safari(db):
    db.execute("create table history_items (id integer primary key, url)")
    db.execute(
        "create table history_visits (history_item, visit_time, title, load_successful, redirect_destination)"
    )
    views = [(HOP, 0, 1, 1), (CODE, 0, 1, None), (FRAME, 5, 0, None), (FOOD, 90, 1, None)]
    for id, ((url, title), second, *outcome) in enumerate(views):
        db.execute("insert into history_items values (?, ?)", (id, url))
        row = id, NOON + second - 978_307_200, title, *outcome
        db.execute("insert into history_visits values (?, ?, ?, ?, ?)", row)


@pytest.fixture
def csv(tmp_path):
    def write(*lines, name="history.csv"):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def day(csv):
    """Three minutes of programming and ten of cookery, on one site."""
    return csv("time,url,title", f"2025-03-01 09:00,{','.join(CODE)}", f"2025-03-01 09:03,{','.join(FOOD)}")


def run(*args):
    return CliRunner().invoke(history, list(map(str, args)), catch_exceptions=False)


def results(*args):
    return [json.loads(row) for row in run(*args, "--json").stdout.splitlines()]


@pytest.mark.parametrize("journal", ["wal", "truncate"])
@pytest.mark.parametrize("browser", [chrome, firefox, safari])
def test_an_open_browser_is_read_and_left_as_it_was(tmp_path, browser, journal):
    with closing(sqlite3.connect(tmp_path / "History")) as db:
        db.execute("pragma locking_mode = exclusive")
        db.execute(f"pragma journal_mode = {journal}")
        browser(db)
        db.commit()
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        assert sorted(read_history(tmp_path / "History")) == [
            PageView(NOON, *CODE),
            PageView(NOON + 90, *FOOD),
        ]
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_other_databases_are_refused(tmp_path):
    with closing(sqlite3.connect(tmp_path / "Cookies")) as db:
        db.execute("create table cookies (name)")
    with pytest.raises(InputError, match="no browser's history"):
        read_history(tmp_path / "Cookies")


@pytest.mark.parametrize(
    "stamp",
    [
        "2025-03-01T12:00:00Z",
        "2025-03-01 07:00",
        "2025/03/01 7:00 AM",
        "01.03.2025 07:00:00",
        "Sat Mar 01 2025 14:00:00 GMT+0200",
        f"{NOON:.0f}",
        f"{NOON:.0f}000",
    ],
)
def test_spellings_of_a_time(csv, stamp):
    path = csv("\ufeffMy export", "", "URL;Visit time", f"example.org;{stamp}", ";")
    assert [view.time for view in read_history(path)] == [NOON]


def test_ambiguous_dates_are_not_guessed(csv):
    lines = "date,time,url", "01/03/2025,07:00,example.org"
    with pytest.raises(InputError, match=r"line 2.*--day-first"):
        read_history(csv(*lines))
    assert read_history(csv(*lines), day_first=True)[0].time == NOON
    assert read_history(csv(*lines, "13/03/2025,07:00,example.org"))[0].time == NOON


@pytest.mark.parametrize("stamp", ["yesterday", "2025-03-01", "07:00", "", "2025-03-01 07:00 XYZ"])
def test_a_bad_time_names_its_line(csv, stamp):
    with pytest.raises(InputError, match=r"line 2: .* is not a time"):
        read_history(csv("time,url", f"{stamp},example.org"))


def test_a_stay_ends_with_the_next_view_the_tab_or_idleness():
    views = [
        PageView(0, *CODE, open_for=9_000),
        PageView(30, *FOOD, open_for=5),
        PageView(60, *CODE),
        PageView(80, "chrome://newtab/", ""),
        PageView(100, "https://ann:secret@example.org/1#top", ""),
    ]
    stays = find_stays(reversed(views), idle=600)
    assert [stay.seconds for stay in stays] == [30, 5, 20, 600]
    assert stays[-1].page.url == CODE[0]


def test_pages_of_one_site_are_filed_apart(day):
    assert [(row["category"], row["seconds"]) for row in results(day)] == [
        ("Personal/Food", 600),
        ("Work/Programming", 180),
    ]


def test_known_hosts_decide_only_where_they_should(csv):
    pages = {
        "https://www.youtube.com/watch?v=1,Quantum physics of particles - YouTube": "Learning/Science",
        "https://www.youtube.com/,YouTube": "Leisure/Video",
        "https://mail.example.org/,Your hotel booking": "Communication/Mail",
        "https://example.org/baking/chocolate-cake,": "Personal/Food",
        "https://example.org/x7,Sign in": "(unsorted)",
    }
    path = csv("time,url,title", *(f"{NOON + n:.0f},{page}" for n, page in enumerate(pages)))
    assert {f"{row['url']},{row['title']}": row["category"] for row in results(path, "--pages")} == pages


def test_productive_share_follows_the_profile(day, csv):
    assert "23% productive, 77% neutral" in run(day, "--productive", "work, learning").stdout
    profile = csv("category,rating", "Personal,unproductive", "Food,productive", "Work,no", name="cook.csv")
    assert "77% productive, 0% neutral, 23% unproductive" in run(day, "--profile", profile).stdout
    with pytest.raises(InputError, match="--productive: There is no category 'Wrok'"):
        run(day, "--productive", "Wrok")


def test_days_are_local(csv):
    path = csv("time,url,title", f"2025-03-02T03:00Z,{','.join(CODE)}", f"2025-03-02T06:00Z,{','.join(FOOD)}")
    assert [row["category"] for row in results(path, "--until", "2025-03-01")] == ["Work/Programming"]
    assert [row["category"] for row in results(path, "--since", "2025-03-02")] == ["Personal/Food"]
    with pytest.raises(InputError, match="in that period"):
        run(path, "--since", "2025-03-03")


def test_report_splits_a_stay_at_local_midnight_and_keeps_text_as_text(csv, tmp_path):
    title = "<script>alert(1)</script> soup recipe"
    run(
        csv("time,url,title", f"2025-03-02T04:56Z,https://example.org/?key=secret,{title}"),
        "--html",
        "r.html",
    )
    html = (tmp_path / "r.html").read_text(encoding="utf-8")
    page = Selector(html)
    assert page.css(".timeline th[scope=row]::text").getall() == ["Sun 02 Mar 2025", "Sat 01 Mar 2025"]
    spans = [(float(rect.attrib["x"]), float(rect.attrib["width"])) for rect in page.css(".timeline rect")]
    assert spans == [(0, 360), (86_160, 240)]
    assert page.css(".card bdi::text").get() == title and not page.css("script") and "secret" not in html


def test_report_never_replaces_the_history(day):
    with pytest.raises(InputError, match="would overwrite"):
        run(day, "--html", day)


def test_a_named_database_must_exist(day):
    with pytest.raises(InputError, match="does not exist"):
        run(day, "--db", "missing.db")


def test_fetching_is_opt_in_and_sends_no_query_or_cookie(csv, site, webgrove):
    for address in ("/a", "/b", "/logout"):
        site.add(address, corpus.page("cooking"), headers={"Set-Cookie": "id=1"})
    pages = ["/a,", "/b?key=secret,Football match score", "/logout,"]
    path = csv("time,url,title", *(f"{NOON + n:.0f},{site.url(page)}" for n, page in enumerate(pages)))
    run(path)
    run(path, "--fetch")  # the host is private, and not named
    assert site.requested == []
    done = webgrove("history", path, "--fetch", "--hosts", site.host, "--delay", 0.05, "--pages", "--json")
    assert sorted(site.pages_requested) == ["/a", "/b"]
    assert not any(headers["Cookie"] or headers["Referer"] for headers in site.headers)
    filed = {row["url"]: row["category"] for row in map(json.loads, done.stdout.splitlines())}
    assert filed[site.url("/a")] == "Personal/Food"
    assert filed[site.url("/b?key=secret")] == "Leisure/Sport"


def test_the_users_own_tree_is_used_when_there_is_one(csv, site, crawl):
    paths = {topic: corpus.add_section(site, topic, 6) for topic in ("birds", "stars")}
    crawl([(site.url(path), topic.title()) for topic in paths for path in paths[topic][:4]])
    pages = {
        f"{site.url('/stars/5')},": "Stars",
        "https://example.org/1,A falcon nest with eggs and a chick": "Birds",
        "https://example.org/2,Comet and nebula through a telescope": "Stars",
        "https://example.org/3,Mortgage interest at the bank": "(off topic)",
    }
    path = csv("time,url,title", *(f"{NOON + n:.0f},{page}" for n, page in enumerate(pages)))
    assert {f"{row['url']},{row['title']}": row["category"] for row in results(path, "--pages")} == pages
    assert results(path, "--general")[0]["category"] == "Personal/Money"
