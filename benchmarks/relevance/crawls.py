"""One real crawl for every sizeable category of every web, kept so that it can be judged again and again."""

import json
import random
from dataclasses import dataclass, replace

from benchmarks import webs
from benchmarks.replay import replay
from classifier.page import EXTRACTED, Page
from crawler.store.database import memory_database
from crawler.store.pages import load_pages

TREES = 20
RARE = 25  # pages of a crawl that are in the language of the examples
SITE_DRAWS = "ab"


@dataclass(frozen=True)
class Case:
    web: str
    kind: str
    paths: list[str]  # the given categories
    examples: list[tuple[Page, str]]
    crawled: list[Page]  # in a random order
    truth: dict[str, list[str]]  # the true categories, by URL, of the pages that count
    seen: int | None = None  # how many of the crawled pages the model is fitted on, if not the usual sample
    has_table: bool = True


def load(data, manuals, cache):
    """The cases of all webs. Each web is crawled only if the cache does not hold its crawls."""
    cache.mkdir(parents=True, exist_ok=True)
    sources = {
        "Wikipedia": lambda: _wikipedia(data),
        "newspaper": lambda: _drawn(lambda salt: webs.sites(data, "newspaper", salt), 1000),
        "blogs": lambda: _drawn(lambda salt: webs.sites(data, "blogs", salt), 1000),
        "manuals": lambda: _drawn(lambda salt: webs.manuals(manuals, salt), 500),
        "translations": lambda: _drawn(lambda salt: webs.translations(manuals, salt), 400, "four examples"),
    }
    for name, source in sources.items():
        if not (file := cache / f"{name}.json").exists():
            file.write_text(json.dumps(_record(*source())))
        saved = json.loads(file.read_text())
        pages = {
            url: Page.build(url, dict(zip(EXTRACTED, it, strict=True))) for url, it in saved["pages"].items()
        }
        for number, (kind, examples, crawled) in enumerate(saved["crawls"]):
            given = [(pages[url], path) for url, path in examples.items()]
            case = Case(
                name,
                kind,
                sorted(set(examples.values())),
                given,
                [pages[url] for url in crawled],
                saved["truth"],
            )
            yield case
            if kind == "ten examples":
                yield from _variations(case, number)
            elif name == "translations" and all("/fr/" in url for url in examples):
                dropped = set([page.url for page in case.crawled if "/fr/" in page.url][RARE:])
                yield replace(
                    case, kind="a rare language", crawled=[it for it in case.crawled if it.url not in dropped]
                )


def _variations(case, number):
    """Every case is also tried in one harder way, and with the topic as most of the crawl."""
    hits = [
        page
        for page in case.crawled
        if any(webs.is_under(it, case.paths[0]) for it in case.truth.get(page.url, ()))
    ]
    if len(hits) >= 60 and number % 2:
        others = case.truth.keys() - {page.url for page in hits}
        misses = [page for page in case.crawled if page.url in others]
        yield replace(case, kind="80% on topic", crawled=hits + misses[: len(hits) // 4])
    yield [
        replace(case, kind="1 to 3 examples", examples=case.examples[: 1 + number % 3]),
        replace(case, kind="a name alone", examples=[]),
        replace(case, kind="0 to 30 pages seen", seen=15 * (number % 3)),
        replace(case, kind="words alone", has_table=False),
    ][number % 4]


def _drawn(make, budget, kind="ten examples"):
    draws = [make(salt) for salt in SITE_DRAWS]
    return draws[0][0], [(kind, task, budget) for _, tasks in draws for task in tasks]


def _wikipedia(data):
    web, broad = webs.wikipedia(data, webs.MAIN_TOPICS, "a")
    # No one could tell the catch-all categories from examples.
    paths = [it for it in webs.sizeable(web) if len(set(it.split("/"))) > 1 and "General" not in it]
    crawls = [("broad topics", task, 1200) for task in broad + webs.wikipedia(data, webs.MAIN_TOPICS, "b")[1]]
    for path in paths:
        examples = list(webs.members(web, path, "a"))[: webs.EXAMPLES]
        crawls.append(("ten examples", webs.Task(path, dict.fromkeys(examples, path), set()), 500))
    families, chance = {}, random.Random(0)
    for path in paths:
        families.setdefault(path.rpartition("/")[0], []).append(path)
    for number in range(TREES):
        pair = chance.sample([family for family in families.values() if len(family) >= 3], 2)
        leaves = [leaf for family in pair for leaf in chance.sample(family, chance.choice([2, 3]))]
        examples = {url: leaf for leaf in leaves for url in list(webs.members(web, leaf, str(number)))[:5]}
        crawls.append(("trees", webs.Task("", examples, set()), 900))
    return web, crawls


def _record(web, crawls):
    saved = {"pages": {}, "crawls": [], "truth": dict.fromkeys(web.listings, ()) | web.categories}
    for kind, task, budget in crawls:
        replay(web, task, budget, db=(db := memory_database()))
        ids = [id for (id,) in db.execute("select id from pages where excluded is null order by sequence")]
        pages = {web.find(page.url): page for page in load_pages(db, ids).values()}
        for url, page in pages.items():
            saved["pages"].setdefault(url, [page.sections[section] for section in EXTRACTED])
        crawled = [url for url in pages if url not in task.examples]
        random.Random(0).shuffle(crawled)
        if examples := {url: path for url, path in task.examples.items() if url in pages}:
            saved["crawls"].append([kind, examples, crawled])
    return saved
