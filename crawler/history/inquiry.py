"""One run of `webgrove history`, from its files to its report."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from classifier.errors import InputError
from crawler.console import counted, say
from crawler.history import report
from crawler.history.filing import DirectoryFiler, Filer, GeneralFiler, file_pages
from crawler.history.profile import build_profile
from crawler.history.reading import read_history
from crawler.history.stays import Seen, Stay, find_stays, pages_of
from crawler.history.totals import totals
from crawler.scope import typed_hosts


@dataclass(frozen=True, slots=True)
class Inquiry:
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

    def answer(self) -> None:
        self._check_output()
        stays = self._stays()
        pages = pages_of(stays)
        filer: Filer = DirectoryFiler(self.db, pages) if self.db else GeneralFiler()
        profile = build_profile(filer.tree, self.profile, self.productive, self.unproductive)
        self._file([page for page in pages if not page.category], filer)
        found = totals(pages, profile)
        if self.html:
            report.write_report(self.html, stays, found, profile)
            say(f"Wrote {self.html}.")
        if self.by_page:
            report.show_pages(pages, profile, self.as_json)
        else:
            report.show_totals(found, profile, self.as_json)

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
            from crawler.history.fetching import fetch_pages

            hosts = () if self.hosts is None else typed_hosts(self.hosts)
            fetched = fetch_pages(pages, self.max_pages, self.delay, hosts)
        file_pages(pages, filer, fetched)
