"""A directory of sites, on whole blogs: how many are filed rightly, and for how many requests each.

Half of the blogs give example posts, and a page of links leads to all. The other half is scored. A blog's
categories are its commonest, and any other that has a quarter of its posts that have one.
"""

import random
from collections import Counter, defaultdict
from functools import partial
from pathlib import Path
from statistics import fmean

import click

from benchmarks import webs
from benchmarks.replay import in_parallel, replay
from crawler.store.database import memory_database
from crawler.urls import host_of

EXAMPLES = 8  # posts for each category
MAIN = 0.25


@click.command(help=__doc__)
@click.option(
    "--data", type=click.Path(exists=True, path_type=Path), required=True, help="Holds blogs.jsonl.xz."
)
@click.option("--draws", default=10)
def main(data: Path, draws: int) -> None:
    web, _ = webs.sites(data, "blogs")
    rows = [row for draw in in_parallel(partial(trial, web), range(draws)) for row in draw]
    for verdict, count in Counter(verdict for verdict, _ in rows).most_common():
        print(f"{count:4}  {verdict}")
    right, requests = fmean(it.startswith("right") for it, _ in rows), [count for _, count in rows]
    print(f"{right:.0%} of {len(rows)} right; {fmean(requests):.1f} requests a site, {max(requests)} at most")


def trial(web, draw):
    chance, posts = random.Random(draw), defaultdict(lambda: defaultdict(list))
    for url, categories in web.categories.items():
        for category in categories:
            posts[host_of(url)][category].append(url)
    main = {host: main_categories(its) for host, its in posts.items()}
    hosts = chance.sample(sorted(posts), len(posts))
    shown, scored = hosts[::2], hosts[1::2]
    examples = {}
    for category in sorted({it for host in shown for it in main[host]}):
        urls = [url for host in shown if category in main[host] for url in posts[host][category]]
        examples |= dict.fromkeys(chance.sample(urls, min(EXAMPLES, len(urls))), category)
    db = memory_database()
    order, _ = replay(web, webs.Task("", examples, set(), [webs.ROLL]), 1_000, db=db, entries="sites")
    filed, requests = (
        dict(db.execute("select host, category from directory")),
        Counter(map(host_of, filter(None, order))),
    )
    return [
        (verdict(filed.get(host), main[host] & set(examples.values())), requests[host]) for host in scored
    ]


def main_categories(posts):
    total, most = len({url for urls in posts.values() for url in urls}), max(map(len, posts.values()))
    return {category for category, urls in posts.items() if len(urls) >= min(MAIN * total, most)}


def verdict(filed, wanted):
    if not filed:
        return "wrongly left out" if wanted else "rightly left out"
    return "rightly filed" if filed in wanted else "wrong category" if wanted else "wrongly listed"


if __name__ == "__main__":
    main()
