"""Printing a ranking, its site-by-topic table and its validation."""

from collections.abc import Sequence

from classifier.reports.sites.usefulness import Point
from crawler.cli.console import show, show_json, show_table
from crawler.messages import counted
from crawler.reports.sites.ranking import Ranked
from crawler.reports.sites.subjects import Subject

TABLE_SITES = 10  # columns of the site-by-topic table, as in the paper

_LABELS = {True: "useful", False: "not useful", None: ""}


def show_ranking_json(subject: Subject, ranking: Sequence[Ranked]) -> None:
    show_json(
        {
            "site": site.name,
            "score": round(score, 4),
            "subject": subject.name,
            "candidate": is_candidate,
            "label": label,
            "pages": site.pages,
            "breadth": round(site.breadth, 4),
            "relevance": round(site.relevance, 4),
            "terms": subject.terms.get(site.name),
            "topics": [
                {"topic": topic, "words": subject.topics[topic], "pages": pages, "top": topic in site.leads}
                for topic, pages in site.topics.most_common()
            ],
        }
        for site, score, is_candidate, label in ranking
    )


def show_ranking(subject: Subject, ranking: Sequence[Ranked], by_topic: bool) -> None:
    """The candidates, or every site if there is none."""
    chosen = [entry for entry in ranking if entry.is_candidate]
    show(f"{subject.name}: {counted(len(chosen), 'candidate')} among {counted(len(ranking), 'site')}\n")
    shown = chosen or ranking
    has_labels = any(entry.label is not None for entry in shown)
    header = ["#", "Site", "Score", "Pages", "Topics", "Relevance", "Its own terms", "Label" * has_labels]
    show_table(header, (_row(subject, place, entry) for place, entry in enumerate(shown, start=1)))
    if by_topic:
        show()
        _show_topics(subject, shown[:TABLE_SITES])


def show_validation(points: Sequence[Point], as_json: bool) -> None:
    if as_json:
        show_json(point._asdict() for point in points)
        return
    part = "subject" if any(point.subject for point in points) else "fold"
    total = max(point.sites for point in points)
    show(f"Validated on {total:,} labelled sites, leaving out one {part} at a time:\n")
    rows = (
        (p.subject or "(all)", p.confidence, p.sites, _share(p.precision), _share(p.recall)) for p in points
    )
    show_table(["Subject", "Confidence", "Sites", "Precision", "Recall"], rows)


def _row(subject: Subject, place: int, entry: Ranked) -> tuple[object, ...]:
    site = entry.site
    figures = f"{entry.score:.2f}", f"{site.pages:,}", len(site.leads), f"{site.relevance:.2f}"
    return place, site.name, *figures, " ".join(subject.terms.get(site.name, ())), _LABELS[entry.label]


def _show_topics(subject: Subject, ranking: Sequence[Ranked]) -> None:
    """Pages by topic, down, and by the site's place in the ranking, across."""
    pages = [[entry.site.topics[topic] for entry in ranking] for topic in range(len(subject.topics))]
    rows = sorted(zip(subject.topics, pages, strict=True), key=lambda row: -sum(row[1]))
    header = ["Topic", *(f"#{place}" for place in range(1, len(ranking) + 1))]
    show_table(header, ([name, *(count or "." for count in counts)] for name, counts in rows if any(counts)))


def _share(value: float | None) -> str:
    return "-" if value is None else f"{value:.2f}"
