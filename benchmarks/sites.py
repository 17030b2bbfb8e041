"""Does the ranking without labels tell broad sites from narrow ones?

Real Wikipedia articles are dealt out to made-up sites. A broad site draws from every category and a narrow
one from a single category. Sizes follow the same distribution in both, so size alone tells nothing.
"""

import json
import lzma
import random
import time
from collections import defaultdict
from pathlib import Path

import click
from sklearn.metrics import roc_auc_score

from classifier.documents import read_document
from classifier.reports.sites.site import SitePage, survey
from classifier.reports.sites.topics import Topics

SIZES = (8, 12, 20, 30, 60)
PAIRS = 20


def deal(articles: list[dict]) -> list[tuple[str, dict]]:
    """Each site's name and an article of its, for every article that is used."""
    rng, by_category = random.Random(0), defaultdict(list)
    for article in rng.sample(articles, len(articles)):
        by_category[article["categories"][0]].append(article)
    sizes = sorted((SIZES[pair % len(SIZES)] for pair in range(PAIRS)), reverse=True)
    pools = sorted(by_category.values(), key=len, reverse=True)[:PAIRS]
    dealt = [(f"narrow-{n}", pools[n].pop()) for n, size in enumerate(sizes) for _ in range(size)]
    rest = rng.sample([article for pool in pools for article in pool], sum(sizes))
    return dealt + [(f"broad-{n}", rest.pop()) for n, size in enumerate(sizes) for _ in range(size)]


@click.command(help=__doc__)
@click.option("--data", type=click.Path(exists=True, path_type=Path), required=True)
def main(data: Path) -> None:
    with lzma.open(data / "wikipedia.jsonl.xz", "rt", encoding="utf-8") as lines:
        dealt = deal([article for article in map(json.loads, lines) if article["categories"]])
    pages = [read_document(article["html"].encode()).page for _, article in dealt]
    start = time.process_time()
    topics = Topics(pages, 50)
    assigned = zip(dealt, topics.assign(pages), strict=True)
    sites = survey(
        [SitePage(name, True, 1, *topic) for (name, _), topic in assigned], topics.similarities(), {}
    )
    print(f"{len(pages):,} pages on {len(sites)} sites: {time.process_time() - start:.1f} CPU s")
    is_broad = [site.name.startswith("broad") for site in sites]
    for name, scores in {
        "score": [site.merit for site in sites],
        "count of topics": [len(site.leads) for site in sites],
        "count of pages": [site.pages for site in sites],
    }.items():
        print(f"AUC by {name}: {roc_auc_score(is_broad, scores):.2f}")


if __name__ == "__main__":
    main()
