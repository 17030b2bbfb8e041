"""Judging pages that are not part of the crawl, and printing the results as they come."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from classifier.boilerplate import without_blocks
from classifier.errors import InputError
from classifier.features import bag
from classifier.page import EXTRACTED, Page
from crawler.console import counted, say, show, show_json, with_progress
from crawler.inputs.anything import holds_one_page, locate, read_inputs
from crawler.inputs.reading import Fault, Reading
from crawler.judge import Judge
from crawler.store.database import Database, open_database
from crawler.store.pages import Filing, repeated_blocks

BATCH = 32
FEW_TERMS = 50  # different ones, below which Nachtnebl's classifier warns too

Result = dict[str, Any]


def classify_inputs(path: Path, inputs: Sequence[str], *, best: bool, delay: float, as_json: bool) -> int:
    """Print a result for every input, even after a bad one, and return the exit status."""
    places = [locate(argument) for argument in inputs]
    alone = len(places) == 1 and holds_one_page(places[0])
    faults: Counter[Fault | None] = Counter()
    with open_database(path) as db:
        judge = Judge.load(db)
        for reading, page, filing in with_progress(
            _judged(db, judge, read_inputs(places, delay), best), "Pages"
        ):
            faults[None if page else reading.fault] += 1
            result = _result(judge, reading, filing)
            if page and filing and alone:
                result["terms"] = _explained(judge, page, filing)
            if not page and reading.fault is not Fault.NO_PAGE:
                say(f"Error: {reading.source}: {reading.reason}.")
            _print(result, as_json, alone)
    if not faults:
        raise InputError(f"There are no pages in {', '.join(inputs)}.")
    return 2 if faults[Fault.MALFORMED] else 1 if faults[Fault.UNREACHABLE] else 0


def _judged(
    db: Database, judge: Judge, readings: Iterable[Reading], best: bool
) -> Iterator[tuple[Reading, Page | None, Filing | None]]:
    """Each page is judged as a crawl would see it, without the blocks that its host is known to repeat."""
    template = lru_cache(maxsize=1_000)(lambda host: repeated_blocks(db, host))
    remaining = iter(readings)
    while batch := list(islice(remaining, BATCH)):
        pages = [it.page and without_blocks(it.page, template(it.page.host)) for it in batch]
        filings = iter(judge.decide([page for page in pages if page], best))
        for reading, page in zip(batch, pages, strict=True):
            yield reading, page, next(filings) if page else None
        sys.stdout.flush()


def _result(judge: Judge, reading: Reading, filing: Filing | None) -> Result:
    result: Result = {"input": reading.source}
    if isinstance(id := reading.fields.get("id"), str | int):
        result["id"] = id
    if reading.page is None or filing is None:
        return result | {"category": None, "confidence": None, "error": reading.reason}
    return result | {
        "url": reading.page.url or None,
        "title": reading.page.title or None,
        "category": judge.tree.path(filing.category) if filing.category else None,
        "confidence": round(filing.confidence, 4),
        "relevance": round(filing.relevance, 4),
    }


def _explained(judge: Judge, page: Page, filing: Filing) -> list[str]:
    """The deciding terms, with a warning if there were few to choose from."""
    if (count := len(bag(page, dict.fromkeys(EXTRACTED, 1)).ids)) < FEW_TERMS:
        say(f"Warning: the page has too little text ({counted(count, 'different term')}) for a sure result.")
    return [word for word, _ in judge.model.deciding_terms(page, filing.category)] if filing.category else []


def _print(result: Result, as_json: bool, alone: bool) -> None:
    category = result["category"] or "(off topic)"
    if as_json:
        show_json([result])
    elif alone and "error" not in result:
        show(f"Category:    {category}")
        show(f"Confidence:  {result['confidence']:.0%}")
        if result["terms"]:
            show(f"Decided by:  {', '.join(result['terms'])}")
        elif not result["category"]:
            say("--best names the nearest category all the same.")
    elif not alone:
        verdict = (
            f"   -  ({result['error']})" if "error" in result else f"{result['confidence']:4.0%}  {category}"
        )
        show(f"{verdict:<45}  {result['input']}".replace("\n", " "))
