"""One run of `webgrove history`, from its files to its report."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from classifier.errors import InputError
from crawler.cli.console import say, show, show_json, show_table
from crawler.frontier.scope import typed_hosts
from crawler.messages import counted, duration
from crawler.reports.history.filing import DirectoryFiler, Filer, GeneralFiler, file_pages
from crawler.reports.history.profile import Profile, build_profile, rating_of
from crawler.reports.history.reading import read_history
from crawler.reports.history.report import write_report
from crawler.reports.history.stays import Seen, Stay, find_stays, pages_of
from crawler.reports.history.totals import Total, shares, totals
from crawler.urls import host_of

TITLE_WIDTH = 70


@dataclass(frozen=True, slots=True)
class HistoryCommand:
    files: Sequence[Path]
    db: Path | None  # None for the built-in tree
    since: datetime | None
    until: datetime | None
    idle: float  # minutes
    productive: Sequence[str]
    unproductive: Sequence[str]
    profile: Path | None
    html: Path | None
    by_page: bool
    day_first: bool | None
    fetch: bool
    max_pages: int
    hosts: str | None
    delay: float
    as_json: bool

    def run(self) -> None:
        self._check_output()
        stays = self._stays()
        pages = pages_of(stays)
        filer: Filer = DirectoryFiler(self.db, pages) if self.db else GeneralFiler()
        profile = build_profile(filer.tree, self.profile, self.productive, self.unproductive)
        self._file([page for page in pages if not page.category], filer)
        found = totals(pages, profile)
        if self.html:
            write_report(self.html, stays, found, profile)
            say(f"Wrote {self.html}.")
        if self.by_page:
            show_pages(pages, profile, self.as_json)
        else:
            show_totals(found, profile, self.as_json)

    def _check_output(self) -> None:
        inputs = filter(None, [*self.files, self.profile])
        if self.html and self.html.exists() and any(map(self.html.samefile, inputs)):
            raise InputError(f"--html would overwrite {self.html}, which is being read. Name another file.")

    def _stays(self) -> list[Stay]:
        views = [view for file in self.files for view in read_history(file, self.day_first)]
        since, until = (self.since or datetime.min).date(), (self.until or datetime.max).date()
        if stays := find_stays(views, 60 * self.idle, since, until):
            return stays
        period = " in that period" if self.since or self.until else ""
        raise InputError(f"The history has {counted(len(views), 'view')}, and none of a web page{period}.")

    def _file(self, pages: Sequence[Seen], filer: Filer) -> None:
        fetched = {}
        if self.fetch:
            from crawler.reports.history.fetching import fetch_pages

            hosts = () if self.hosts is None else typed_hosts(self.hosts)
            fetched = fetch_pages(pages, self.max_pages, self.delay, hosts)
        file_pages(pages, filer, fetched)


def show_totals(totals: Sequence[Total], profile: Profile, as_json: bool) -> None:
    if as_json:
        show_json(
            total._asdict()
            | {"seconds": round(total.seconds, 1), "share": round(total.share, 4), "pages": len(total.pages)}
            for total in totals
        )
        return
    header = ["Category", "Hours", "Share", "Views", "Pages", "Rating" if profile else ""]
    rows = (
        (
            t.category,
            _hours(t.seconds),
            f"{t.share:.0%}",
            f"{t.views:,}",
            f"{len(t.pages):,}",
            t.rating if profile else "",
        )
        for t in totals
    )
    show_table(header, rows)
    whole = duration(sum(total.seconds for total in totals))
    if profile:
        show(
            f"\n{whole} in all: {', '.join(f'{share:.0%} {name}' for name, share in shares(totals).items())}."
        )
    else:
        show(f"\n{whole} in all. For the productive share, name your categories with --productive.")


def show_pages(pages: Sequence[Seen], profile: Profile, as_json: bool) -> None:
    if as_json:
        show_json(
            {
                "url": page.url,
                "title": page.title,
                "category": page.category,
                "rating": rating_of(page.category, profile),
                "seconds": round(page.seconds, 1),
                "views": page.views,
            }
            for page in pages
        )
    else:
        rows = ((_hours(p.seconds), p.category, host_of(p.url), p.title[:TITLE_WIDTH]) for p in pages)
        show_table(["Hours", "Category", "Host", "Title"], rows)


def _hours(seconds: float) -> str:
    return f"{seconds / 3600:,.2f}"
