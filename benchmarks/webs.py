"""Saved webs with known topics: Wikipedia for Schools, a newspaper, some blogs, and Debian's manuals."""

import json
import lzma
import random
import re
import zlib
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from classifier.documents import read_document
from classifier.errors import InputError
from crawler.urls import clean_url, url_key

EXAMPLES = 10
MAIN_TOPICS = """Science/Biology/Birds; Science/Biology/Health and medicine; Science/Chemistry; Music; IT;
    Religion; Design and Technology/Railway transport; Business Studies"""
# The link model's weights were chosen on these.
TUNING_TOPICS = """Science/Biology/Mammals; Science/Physics/Space Astronomy; Mathematics; Art;
    Everyday life/Food and agriculture; Geography/Storms; History/Military History and War;
    Language and literature/Languages; Everyday life/Sports; Design and Technology/Architecture;
    Geography/African Geography; People/Writers and critics; Science/Biology/Plants;
    Geography/Geology and geophysics; Citizenship/Politics and government"""
MANUALS = {
    "postgresql": "postgresql-doc-15/html",
    "python": "python3.11/html",
    "git": "git-doc",
    "sqlite": "sqlite3",
    "apache": "apache2-doc/manual/en",
}
# A topic is a part of one manual, as its authors named the files.
MANUAL_TOPICS = {
    "Python C API": r"python.*/c-api/",
    "System catalogs": r"postgresql.*/(catalog|view)-",
    "Embedded SQL in C": r"postgresql.*/ecpg",
    "Authentication modules": r"apache.*/mod/mod_auth",
    "SQL syntax of SQLite": r"sqlite.*/lang_",
    "Server programming interface": r"postgresql.*/spi",
    "Proxies": r"apache.*/(mod_proxy|mod_lbmethod|reverse_proxy)",
    "Asynchronous I/O": r"python.*/library/asyncio",
    "Information schema": r"postgresql.*/info",
    "Release notes": r"/release|whatsnew/|new_features|/changes",
}
# The same, for the pages of Apache's manual in any language.
TRANSLATED_TOPICS = {
    "Authentication": r"/(mod_auth|auth\.html|access\.html)",
    "Proxies": r"/(mod_proxy|mod_lbmethod|reverse_proxy)",
    "Rewriting": r"/rewrite/|mod_rewrite|mod_alias|urlmapping",
    "Virtual hosts": r"/vhosts/|mod_vhost",
}
ROLL = "http://links.test/"
SIZEABLE = 25  # pages of a category

_FILE_NAME = re.compile(r"(?<![\w.+-])[\w.+-]+(?=\.html\b)")


@dataclass
class Task:
    name: str
    examples: dict[str, str]  # URL to category
    relevant: set[str]
    starts: list[str] = field(default_factory=list)


class Web:
    def __init__(self, bodies, categories=None, listings=()):
        self.urls = list(bodies)
        self.categories = categories or {url: [] for url in bodies}  # of the pages whose subject is known
        self.listings = set(listings)
        self._bodies, self._documents, self._found, self._targets = bodies, {}, {}, {}
        self._spellings = {url_key(url): url for url in bodies}

    def find(self, url):
        if url not in self._found:
            self._found[url] = self._spellings.get(url_key(clean_url(url)))
        return self._found[url]

    def targets(self, url):
        if url not in self._targets:
            links = document.page.links if url and (document := self.document(url)) else ()
            self._targets[url] = {self.find(link.url) for link in links} - {None}
        return self._targets[url]

    def html(self, url):
        return self._bodies[url]().decode() if (url := self.find(url)) else None

    def reachable(self, starts):
        seen, queue = set(starts), list(starts)
        for url in queue:
            new = self.targets(url) - seen
            seen |= new
            queue += new
        return seen

    def document(self, url):
        """None for a page that is not there, or cannot be read."""
        if (url := self.find(url)) and url not in self._documents:
            try:
                self._documents[url] = read_document(self._bodies[url](), url, "text/html")
            except InputError:
                self._documents[url] = None
        return self._documents.get(url)


def rows(data, name):
    with lzma.open(data / f"{name}.jsonl.xz", "rt", encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def is_under(category, topic):
    return f"{category}/".startswith(f"{topic}/")


def members(web, topic, salt):
    """The pages of a topic with their own categories, in an order that depends on the salt."""
    urls = random.Random(salt).sample(list(web.categories), len(web.categories))
    return {url: it for url in urls for it in web.categories[url] if is_under(it, topic)}


def sizeable(web):
    sizes = Counter(category for categories in web.categories.values() for category in categories)
    return sorted(category for category, size in sizes.items() if size >= SIZEABLE)


def wikipedia(data: Path, topics: str, salt="", origin="http://wiki{}.test".format):
    def address(path):
        return origin(zlib.crc32(path.encode()) % 8) + path

    def body(html):
        return lambda: re.sub(r'(?<=href=")/[^"]*', lambda link: address(link[0]), html).encode()

    pages = {address(page["path"]): page for page in rows(data, "wikipedia")}
    web = Web(
        {url: body(page["html"]) for url, page in pages.items()},
        {url: page["categories"] for url, page in pages.items()},
    )
    tasks = []
    for topic in filter(None, map(str.strip, topics.split(";"))):
        filed = members(web, topic, salt)
        tasks.append(Task(topic, dict(list(filed.items())[:EXAMPLES]), set(filed)))
    return web, tasks


def sites(data: Path, name: str, salt=""):
    """Whole sites. Examples come from every second site that has the topic. One start links to them all."""
    pages = {f"http://site{page['site']}.test{page['path']}": page for page in rows(data, name)}
    roll = "".join(
        f'<li><a href="{url}">{re.search(r"<title[^>]*>([^<]*)|$", page["html"])[1] or "Home"}</a>'
        for url, page in pages.items()
        if page["path"] == "/"
    )
    web = Web(
        {url: page["html"].encode for url, page in pages.items()}
        | {ROLL: f"<title>Links</title>{roll}".encode},
        {url: page["categories"] for url, page in pages.items() if page["categories"]},
        [url for url, page in pages.items() if page["kind"] == "listing"],
    )
    tasks = []
    for topic in sizeable(web):
        urls = list(members(web, topic, salt))
        sizes = Counter(pages[url]["site"] for url in urls)
        shown = [site for site, size in sizes.most_common() if size >= 5][::2]
        turns = [it for site in shown for it in enumerate(url for url in urls if pages[url]["site"] == site)]
        examples = [url for _, url in sorted(turns)[:EXAMPLES]]
        tasks.append(Task(topic, dict.fromkeys(examples, topic), set(urls), [ROLL]))
    return web, tasks


def manuals(folder: Path, salt="", *, hashed=False):
    """The crawl starts from the examples and from every manual's front page."""

    def renamed(text):
        return _FILE_NAME.sub(lambda name: f"{zlib.crc32(name[0].encode()):010}", text) if hashed else text

    def body(file):
        return lambda: renamed(file.read_text("latin-1")).encode("latin-1")

    files = {
        f"http://{name}.test/{file.relative_to(folder / root)}": file
        for name, root in MANUALS.items()
        for file in sorted((folder / root).rglob("*.html"))
        if file.exists()
    }
    starts = [renamed(f"http://{name}.test/index.html") for name in MANUALS]
    tasks = []
    for name, pattern in MANUAL_TOPICS.items():
        urls = [renamed(url) for url in files if re.search(pattern, url)]
        examples = random.Random(salt).sample(urls, min(EXAMPLES, len(urls) // 5))
        tasks.append(Task(name, dict.fromkeys(examples, name), set(urls), starts))
    categories = {renamed(url): it for url, it in _by_pattern(files, MANUAL_TOPICS).items()}
    return Web({renamed(url): body(file) for url, file in files.items()}, categories), tasks


def translations(folder: Path, salt=""):
    """Apache's manual in four languages. The examples are French, or French and English."""
    root = folder / "apache2-doc/manual"
    bodies = {
        f"http://apache.test/{file.relative_to(root)}": file.read_bytes
        for language in ("en", "fr", "ja", "tr")
        for file in sorted((root / language).rglob("*.html"))
        if not file.is_symlink()
    }
    web, tasks = Web(bodies, _by_pattern(bodies, TRANSLATED_TOPICS)), []
    for name in TRANSLATED_TOPICS:
        urls = list(members(web, name, salt))
        french, english = ([url for url in urls if f"/{it}/" in url] for it in ("fr", "en"))
        for examples in (french[:4], french[:2] + english[:2]):
            tasks.append(Task(name, dict.fromkeys(examples, name), set(urls)))
    return web, tasks


def _by_pattern(urls, patterns):
    return {url: [name for name, pattern in patterns.items() if re.search(pattern, url)] for url in urls}
