"""Links that pass from one worker's frontier to another's, with their evidence."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from crawler.frontier.intake import Intake
from crawler.frontier.ledger import Ledger
from crawler.frontier.scoring import LinkScorer
from crawler.urls import url_key


class ForeignLink(NamedTuple):
    url: str
    source: str | None
    anchor: str
    depth: int
    redirects: int
    score: float
    evidence: str | None  # in hexadecimal


class Share(NamedTuple):
    """One worker's part in a crawl."""

    workers: int
    owns: Callable[[str], bool]  # a host
    send: Callable[[list[ForeignLink]], None]  # in the transaction that saves the pages that gave them
    tell_rests: Callable[[dict[str, float]], None]  # the Unix time until which servers asked for peace


def outgoing(ledger: Ledger, intake: Intake) -> Iterator[ForeignLink]:
    """The evidence goes with each link, so what gathers here afterwards is news."""
    sources = {id: ledger.get(id).url for id in {it.parent_id for it in intake.outgoing.values()} if id}
    for it in intake.outgoing.values():
        evidence, it.evidence = it.evidence.hex() if it.evidence else None, None
        yield ForeignLink(
            it.url, sources.get(it.parent_id or 0), it.anchor, it.depth, it.redirects, it.score, evidence
        )
    intake.outgoing.clear()


def receive(links: Sequence[ForeignLink], ledger: Ledger, intake: Intake, scorer: LinkScorer) -> None:
    keys = [url_key(link.url) for link in links]
    known, judged = ledger.find(keys), {}
    sources = {url: intake.add(url).id for url in {link.source for link in links} if url}
    for key, link in zip(keys, links, strict=True):
        if (it := known.get(key)) is None:
            it = known[key] = intake.create(key, link.url)
            it.parent_id = sources.get(link.source or "")
            it.anchor, it.depth, it.redirects = link.anchor, link.depth, link.redirects
        intake.reconsider(it)
        if link.evidence and intake.is_open(it):
            judged[it] = bytes.fromhex(link.evidence)
        elif intake.is_open(it):
            intake.rate([it], [max(it.score, link.score)])
    scorer.merge(list(judged), list(judged.values()))
