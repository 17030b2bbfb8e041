"""False alarms of the junk, duplicate and trap rules on honest pages, and how much main text is kept.

python -m benchmarks.junk --data DATA
"""

import argparse
import json
import lzma
from collections import Counter
from pathlib import Path
from statistics import fmean

from classifier.extract import read_html
from classifier.extract.junk import junk_reason
from classifier.extract.listings import is_listing
from classifier.features.text import words
from classifier.page import Section
from crawler.engine.duplicates import Deduplicator
from crawler.frontier.traps import Steps
from crawler.items import Candidate, Visit
from crawler.store.database import memory_database
from crawler.store.visits import add_page
from crawler.urls import host_of, url_key


def measure(path):
    db, alarms, kept, links = memory_database(), Counter(), [], 0
    deduplicator = Deduplicator(db)
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        for number, row in enumerate(map(json.loads, lines), start=1):
            url = row.get("url") or "http://wiki.test" + row["path"]
            document = read_html(row["html"], url)
            entry = Candidate(number, url_key(url), url, host_of(url))
            visit = Visit(entry, url, page=document.page, excluded=junk_reason(document))
            deduplicator.strip(visit)
            reason = (
                visit.excluded
                or (is_listing(visit.page) and "index page")
                or (deduplicator.admit(visit) and "copy")
            )
            add_page(db, visit)
            if reason:
                alarms[reason] += 1
                print(f"  {reason}: {url} ({len(row.get('main_text') or '')} characters of main text)")
            steps = Steps(entry)
            links += len(document.page.links)
            alarms["links in a suspected trap"] += sum(
                bool(steps.family(it.url)) for it in document.page.links
            )
            if main := Counter(words(row.get("main_text") or "")):
                body = Counter(words(visit.page.sections[Section.BODY]))
                kept.append(
                    ((main & body).total() / main.total(), (main & body).total() / max(body.total(), 1))
                )
    print(f"{path.name}: {number:,} pages, {links:,} links: {dict(alarms)}")
    if kept:
        print(
            "Main text kept: {:.1%}; share of what is kept: {:.1%}".format(
                *map(fmean, zip(*kept, strict=True))
            )
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--data", type=Path, required=True)
    data = parser.parse_args().data
    for name in ("modern-pages", "wikipedia"):
        measure(data / f"{name}.jsonl.xz")
