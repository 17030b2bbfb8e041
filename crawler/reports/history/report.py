"""Where the time went, as a page."""

from collections.abc import Sequence
from datetime import datetime
from pathlib import Path

from crawler.messages import duration
from crawler.reports.history.profile import Profile, Rating
from crawler.reports.history.stays import Stay
from crawler.reports.history.totals import DAY, Total, shares, timeline
from crawler.urls import host_of

TIMELINE_DAYS = 92  # the latest; a year of them would make the page slow to open

# One for each of the largest categories, distinct on light and on dark paper. The rest share a grey.
COLOURS = ("#3f9468", "#4a7fc9", "#e0972f", "#c4544c", "#8d68c2", "#3db3bd", "#d977ab", "#a3ad35", "#96684a")
GREY = "#9aa39c"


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
