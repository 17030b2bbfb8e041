"""Saved webs with known topics: Wikipedia for Schools, and Debian's manuals on five hosts."""

import json
import lzma
import random
import re
import zlib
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
}


@dataclass
class Task:
    name: str
    examples: dict[str, str]  # URL to category
    relevant: set[str]
    starts: list[str] = field(default_factory=list)


class Web:
    def __init__(self, bodies):
        self.urls = list(bodies)
        self._bodies, self._documents = bodies, {}
        self._spellings = {url_key(url): url for url in bodies}

    def find(self, url):
        return self._spellings.get(url_key(clean_url(url)))

    def html(self, url):
        return self._bodies[url]().decode() if (url := self.find(url)) else None

    def reachable(self, starts):
        seen, queue = set(starts), list(starts)
        for url in queue:
            new = {self.find(link.url) for link in self.document(url).page.links} - seen - {None}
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


def wikipedia(data: Path, topics: str, salt="", origin="http://wiki{}.test".format):
    with lzma.open(data / "wikipedia.jsonl.xz", "rt", encoding="utf-8") as lines:
        pages = [json.loads(line) for line in lines]

    def address(path):
        return origin(zlib.crc32(path.encode()) % 8) + path

    def body(html):
        return lambda: re.sub(r'(?<=href=")/[^"]*', lambda link: address(link[0]), html).encode()

    web = Web({address(page["path"]): body(page["html"]) for page in pages})
    random.Random(salt).shuffle(pages)
    tasks = []
    for topic in map(str.strip, topics.split(";")):
        filed = {
            address(page["path"]): category
            for page in pages
            for category in page["categories"]
            if f"{category}/".startswith(f"{topic}/")
        }
        tasks.append(Task(topic, dict(list(filed.items())[:EXAMPLES]), set(filed)))
    return web, tasks


def manuals(folder: Path, salt=""):
    """The crawl starts from the examples and from every manual's front page."""
    bodies = {
        f"http://{name}.test/{file.relative_to(folder / root)}": file.read_bytes
        for name, root in MANUALS.items()
        for file in sorted((folder / root).rglob("*.html"))
        if file.exists()
    }
    starts = [f"http://{name}.test/index.html" for name in MANUALS]
    tasks = []
    for name, pattern in MANUAL_TOPICS.items():
        urls = [url for url in bodies if re.search(pattern, url)]
        examples = random.Random(salt).sample(urls, min(EXAMPLES, len(urls) // 5))
        tasks.append(Task(name, dict.fromkeys(examples, name), set(urls), starts))
    return Web(bodies), tasks
