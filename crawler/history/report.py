"""Where the time went, in the terminal and as a page."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from crawler.console import show, show_json, show_table
from crawler.history.profile import Profile, Rating, rating_of
from crawler.history.stays import Seen, Stay
from crawler.history.totals import DAY, Total, shares, timeline
from crawler.urls import host_of

TIMELINE_DAYS = 92  # the latest; a year of them would make the page slow to open
TITLE_WIDTH = 70

# One for each of the largest categories, distinct on light and on dark paper. The rest share a grey.
COLOURS = ("#3f9468", "#4a7fc9", "#e0972f", "#c4544c", "#8d68c2", "#3db3bd", "#d977ab", "#a3ad35", "#96684a")
GREY = "#9aa39c"


def duration(seconds: float) -> str:
    if round(seconds) < 60:
        return f"{seconds:.0f} s"
    hours, minutes = divmod(round(seconds / 60), 60)
    return f"{hours:,} h {minutes:02} min" if hours else f"{minutes} min"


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


def write_report(path: Path, stays: Sequence[Stay], totals: Sequence[Total], profile: Profile) -> None:
    """One file that loads nothing. It names pages by title and host, since whole URLs can hold secrets."""
    from crawler.exports.output import replacing_file
    from crawler.web.rendering import render_standalone

    days = timeline(stays)
    named = (total.category for total in totals if not total.category.startswith("("))
    first, last = (datetime.fromtimestamp(stay.start).astimezone() for stay in (stays[0], stays[-1]))
    html = render_standalone(
        "history.html",
        first=first,
        last=last,
        totals=totals,
        shares=shares(totals) if profile else None,
        productive=Rating.PRODUCTIVE,
        day_count=len(days),
        days=sorted(days.items(), reverse=True)[:TIMELINE_DAYS],
        day_seconds=DAY,
        colours=dict(zip(named, COLOURS, strict=False)),
        grey=GREY,
        duration=duration,
        host_of=host_of,
    )
    with replacing_file(path) as file:
        file.write(html)


def _hours(seconds: float) -> str:
    return f"{seconds / 3600:,.2f}"
