import html
import re
import subprocess
import sys
from contextlib import contextmanager
from itertools import count

import pytest
from parsel import Selector

from classifier.model import Model
from classifier.page import Example
from crawler.server.app import create_app
from crawler.server.upkeep import Upkeep
from crawler.store.categories import given_category, load_tree
from crawler.store.database import open_database
from crawler.store.models import save_model
from crawler.store.pages import load_pages
from crawler.urls import host_of, url_key


class Directory:
    """A database that a test fills as a crawl would have."""

    def __init__(self, path, db):
        self.path, self.db, self._ids = path, db, count(1)

    def category(self, path, description="", origin="given"):
        id = given_category(self.db, load_tree(self.db), path, description)
        self.db["categories"].update(id, {"origin": origin})
        return id

    def link(self, url, state="done", **columns):
        id = next(self._ids)
        row = {"id": id, "key": url_key(url), "url": url, "host": host_of(url), "state": state}
        self.db["frontier"].insert(row | columns)
        self.db.execute(
            "insert into tally values (?, ?, 1) on conflict do update set count = count + 1",
            [state, columns.get("reason", "")],
        )
        return id

    def add(self, title, category="Nature/Birds", *, url=None, body="", link=None, **columns):
        url = url or f"https://example.org/{re.sub('[^a-z0-9]+', '-', title.lower())}"
        id = self.link(url, **link or {})
        row = {"id": id, "url": url, "host": host_of(url), "title": title, "description": "", "sequence": id}
        filed = {
            "confidence": 0.9,
            "relevance": 0.9 if category else 0.1,
            "fetched_at": "2026-01-01 12:00:00",
        }
        filed["category_id"] = category and given_category(self.db, load_tree(self.db), category)
        self.db["pages"].insert(row | filed | columns)
        self.db.execute("insert into sections values (?, ?, '', '', '', '', '', ?, '')", [id, title, body])
        return id

    def train(self):
        filed = dict(self.db.execute("select page_id, category_id from directory where confidence > 0.8"))
        examples = [Example(page, (filed[id],)) for id, page in load_pages(self.db, filed).items()]
        save_model(self.db, "model", Model.fit(examples, load_tree(self.db)).to_bytes())

    def listed(self):
        return dict(self.db.execute("select title, category from directory"))


class Visitor:
    """Reads the live pages, and sends their forms, without a browser."""

    def __init__(self, directory):
        self._db, self._upkeep = directory.db, Upkeep(directory.path)
        self.client = create_app(self._upkeep).test_client()

    def get(self, address, **query):
        self._upkeep.index(self._db)
        self._upkeep.count(self._db)
        response = self.client.get(address, query_string=query or None)
        assert response.status_code == 200
        return Selector(response.text)

    def titles(self, address, **query):
        return self.get(address, **query).css(".entry h3 ::text").getall()

    def token(self):
        return html.unescape(self.get("/classify").css("[name=token]").attrib["value"])

    def post(self, address, **fields):
        response = self.client.post(address, data={"token": self.token(), **fields}, follow_redirects=True)
        assert response.status_code == 200
        return Selector(response.text)


@pytest.fixture
def directory(tmp_path):
    with open_database(tmp_path / "directory.db", create=True) as db:
        yield Directory(tmp_path / "directory.db", db)


@pytest.fixture
def nature(directory):
    directory.add(
        "Barn owl", body="The owl has soft feathers and silent wings.", description="A night hunter."
    )
    directory.add("Swift", body="Its wings are long, and its feathers dark.", confidence=0.85)
    directory.add("Oak", "Nature/Trees", body="The leaves are lobed, and the bark is rough.")
    directory.add("Birch", "Nature/Trees", body="White bark peels below small leaves.", confidence=0.82)
    directory.add("Comet", "Space", body="Its orbit brings ice near the sun.")
    directory.add("Tax forms", None, body="Nothing about wings here.")
    directory.add("Owl copy", body="The owl has soft feathers.", excluded="duplicate", duplicate_of=1)
    return directory


@pytest.fixture
def hostile(directory):
    """A directory in which every crawled text is markup."""
    markup = """</script></title>"'><img src=x onerror="document.title='ran'"> {{ 7 * 7 }} owl"""
    category = markup.replace("/", "")
    url = "https://example.org/?a='b'&c"
    directory.add(markup, category, url=url, description=markup, body=markup, confidence=0.2)
    directory.add("Scripted owl", category, url="javascript:alert(1)")
    directory.add("Plain")
    directory.category(category, description=markup, origin="grown")
    directory.db.execute("update frontier set anchor = ?, parent_id = 3 where id = 1", [markup])
    return markup


@pytest.fixture
def visitor(directory):
    return Visitor(directory)


@contextmanager
def serving(path):
    """The address of a real `webgrove serve`."""
    command = [sys.executable, "-m", "crawler", "serve", "--port=0", f"--db={path}"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stderr.readline())[0]
        finally:
            process.terminate()


@pytest.fixture
def server(directory):
    with serving(directory.path) as address:
        yield address


@pytest.fixture
def no_learning(directory):
    """The server leaves learning to a crawl that has the file, so made-up pages stay where they are."""
    with open_database(directory.path, exclusive=True):
        yield


@pytest.fixture
def tab(chromium):
    """A browser tab that fails the test if a script fails, or anything is asked of another host."""
    tab, problems = chromium.new_page(), []
    own = ("file:", "http://127.0.0.1:")
    tab.on("pageerror", lambda error: problems.append(error))
    tab.on("request", lambda request: request.url.startswith(own) or problems.append(request.url))
    yield tab
    tab.close()
    assert not problems
