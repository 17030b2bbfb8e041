"""Time by category, and its place on the local calendar."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from crawler.reports.history.profile import Profile, Rating, rating_of
from crawler.reports.history.stays import Seen, Stay

DAY = 24 * 3600
JOIN_WITHIN = 30  # seconds; on a day's timeline a smaller gap is narrower than a pixel


class Total(NamedTuple):
    category: str
    rating: Rating
    seconds: float
    share: float
    views: int
    pages: list[Seen]


@dataclass(slots=True)
class Span:
    """A stretch of one day in one category."""

    start: datetime  # local
    seconds: float
    category: str

    @property
    def clock(self) -> int:
        """Seconds from midnight as the clock shows them, also on the days when it is changed."""
        return 3600 * self.start.hour + 60 * self.start.minute + self.start.second


def totals(pages: Sequence[Seen], profile: Profile) -> list[Total]:
    """The category with the most time first. Its pages keep their order."""
    grouped = defaultdict(list)
    for page in pages:
        grouped[page.category].append(page)
    whole = sum(page.seconds for page in pages) or 1
    found = []
    for category, group in grouped.items():
        seconds, views = sum(page.seconds for page in group), sum(page.views for page in group)
        found.append(Total(category, rating_of(category, profile), seconds, seconds / whole, views, group))
    return sorted(found, key=lambda total: -total.seconds)


def shares(totals: Sequence[Total]) -> dict[Rating, float]:
    return {rating: sum(total.share for total in totals if total.rating == rating) for rating in Rating}


def timeline(stays: Iterable[Stay]) -> dict[date, list[Span]]:
    days: dict[date, list[Span]] = defaultdict(list)
    for span in (span for stay in stays for span in _split_at_midnight(stay)):
        spans = days[span.start.date()]
        last = spans[-1] if spans and spans[-1].category == span.category else None
        if last and span.start.timestamp() - last.start.timestamp() - last.seconds < JOIN_WITHIN:
            last.seconds += span.seconds
        else:
            spans.append(span)
    return days


def _split_at_midnight(stay: Stay) -> Iterator[Span]:
    at, end = stay.start, stay.start + stay.seconds
    while at < end:
        start = datetime.fromtimestamp(at)
        midnight = datetime.combine(start.date() + timedelta(days=1), time()).timestamp()
        yield Span(start, min(end, midnight) - at, stay.page.category)
        at = midnight
