"""How fast a large directory is served, searched and exported. It makes up its own pages.

python benchmarks/directory.py FOLDER [--entries 100000] [--categories 200]
"""

import argparse
import resource
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from threading import Thread
from urllib.request import OpenerDirector, ProxyHandler, build_opener

import numpy as np
from waitress import create_server

from classifier.model import Model
from classifier.page import Example
from crawler.exports import FORMATS
from crawler.server.app import create_app
from crawler.server.upkeep import Upkeep
from crawler.store.categories import given_category, load_tree
from crawler.store.database import open_database, transaction
from crawler.store.models import save_model
from crawler.store.pages import load_pages
from crawler.urls import url_key
from crawler.web.search import catch_up

WEBGROVE = [sys.executable, "-m", "crawler"]
WORDS = np.array(["".join(parts) for parts in product(map("".join, product("bdgklmnprt", "aiou")), repeat=3)])
BODY_WORDS = 500
HOSTS = 5_000
UNFETCHED = 4  # URLs in the frontier for each page
REPEATS = 20


def zipf(random: np.random.Generator, choices: int, size: int) -> np.ndarray:
    """Numbers of which a few are very common, as words, hosts and categories are."""
    return (choices ** random.random(size)).astype(int) - 1


def fill(path: Path, entries: int, categories: int) -> None:
    """Listed pages, and half as many again that are off topic."""
    random = np.random.default_rng(0)
    with open_database(path, create=True) as db, transaction(db):
        tree = load_tree(db)
        leaves = [given_category(db, tree, f"Field {n % 12}/Subject {n}") for n in range(categories)]
        pages = entries * 3 // 2
        for id, host in enumerate(zipf(random, HOSTS, pages * (1 + UNFETCHED)), start=1):
            host, state = f"site{host}.example", "done" if id <= pages else ("waiting", "pruned")[id % 2]
            url = f"https://{host}/articles/{id}"
            db.execute(
                "insert into frontier (id, key, url, host, state, parent_id) values (?, ?, ?, ?, ?, ?)",
                [id, url_key(url), url, host, state, id // 5 or None],
            )
            if id <= pages:
                category = leaves[zipf(random, categories + 1, 1)[0]] if id % 3 else None
                add_page(db, random, id, url, host, category)
        taught = dict(db.execute("select min(id), category_id from pages where category_id group by 2"))
        examples = [Example(page, (taught[id],)) for id, page in load_pages(db, taught).items()]
        save_model(db, "model", Model.fit(examples, tree).to_bytes())


def add_page(db, random: np.random.Generator, id: int, url: str, host: str, category: int | None) -> None:
    words = WORDS[zipf(random, len(WORDS), BODY_WORDS)].tolist()
    title, description = " ".join(words[:7]), " ".join(words[7:35])
    relevance = (bool(category) + random.random()) / 2
    db.execute(
        """insert into pages
        (id, url, host, title, description, relevance, category_id, confidence, sequence, fetched_at)
        values (?, ?, ?, ?, ?, ?, ?, ?, ?, datetime())""",
        [id, url, host, title, description, relevance, category, random.random() ** 0.3, id],
    )
    db.execute("insert into sections values (?, ?, '', '', '', '', '', ?, '')", [id, title, " ".join(words)])


def time_index(path: Path) -> None:
    started = time.process_time()
    with open_database(path) as db:
        pages = max(catch_up(db))
    if pages:
        print(f"{f'indexing {pages:,} pages':<34}{time.process_time() - started:7.1f} s CPU")


def time_pages(path: Path) -> None:
    with open_database(path) as db:
        sql = "select category_id, count(*), max(url) from directory group by 1 order by 2 desc"
        largest, size, url = db.execute(sql).fetchone()
    addresses = {
        "front page": "/",
        f"category of {size:,}": f"/category/{largest}",
        "its last page": f"/category/{largest}?page={size}",
        "search, rare word": f"/search?q={WORDS[20_000]}",
        "search, very common word": f"/search?q={WORDS[0]}",
        "search, three such words": f"/search?q={'+'.join(WORDS[:3])}",
        "search, two middling words": f"/search?q={WORDS[300]}+{WORDS[400]}",
        "overview": "/overview",
        "review, unsure entries": "/review?queue=category",
        "explanation": f"/explain?url={url}",
        "editing a category": f"/category/{largest}/edit",
        "its terms (loaded afterwards)": f"/category/{largest}/terms",
    }
    # The server runs in this process, so that its CPU time can be read on a busy machine too.
    server = create_server(create_app(Upkeep(path)), host="127.0.0.1", port=0)
    Thread(target=server.run, daemon=True).start()
    opener = build_opener(ProxyHandler({}))
    for name, address in addresses.items():
        url = f"http://127.0.0.1:{server.effective_port}{address}"
        cpu, wall = np.median([time_request(opener, url) for _ in range(REPEATS)], axis=0) * 1000
        print(f"{name:<34}{cpu:6.0f} ms CPU{wall:6.0f} ms wall")


def time_request(opener: OpenerDirector, url: str) -> tuple[float, float]:
    cpu, wall = time.process_time(), time.perf_counter()
    with opener.open(url) as response:
        response.read()
    return time.process_time() - cpu, time.perf_counter() - wall


def time_exports(path: Path) -> None:
    for form in FORMATS:
        before, started = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        command = [*WEBGROVE, "export", f"--format={form}", f"--db={path}", path.with_suffix(f".{form}")]
        subprocess.run(command, check=True, capture_output=True)
        cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        print(f"{'export ' + form:<34}{cpu:7.1f} s CPU{time.perf_counter() - started:7.1f} s wall")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="for the database, which later runs reuse, and the exports")
    parser.add_argument("--entries", type=int, default=100_000)
    parser.add_argument("--categories", type=int, default=200)
    parser.add_argument("--only", choices=["pages", "exports"])
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    path = options.folder / f"{options.entries}-in-{options.categories}.db"
    if not path.exists():
        fill(path, options.entries, options.categories)
    if options.only != "exports":
        time_index(path)
        time_pages(path)
    if options.only != "pages":
        time_exports(path)


if __name__ == "__main__":
    main()
