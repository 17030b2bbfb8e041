"""The settings that outlast a merge. Those about one file's models, or its place in a team, do not."""

from collections.abc import Callable

from crawler.store.database import Database
from crawler.store.settings import get_setting, set_setting

CHOICES = ("method", "table", "weights", "min_relevance")


def merge_settings(db: Database, source: Database, overruled: Callable[[str], None]) -> None:
    for name in CHOICES:
        ours, theirs = get_setting(db, name), get_setting(source, name)
        if ours is None:
            _update(db, name, theirs)
        elif theirs not in (None, ours):
            overruled(f"Its choice of {name} ({theirs}) gives way to the earlier one ({ours}).")
    if (hosts := get_setting(source, "hosts")) is not None:
        allowed = get_setting(db, "hosts", hosts)
        _update(db, "hosts", sorted({*hosts, *allowed}) if allowed else [])  # none means any
        if bool(hosts) != bool(allowed):
            kept = "stays limited to the named hosts" if allowed else "may go to any public host"
            overruled(f"Only one of the files has a limit on hosts. The merged crawl {kept}.")
    if resting := get_setting(source, "resting"):
        known = get_setting(db, "resting", {})
        _update(
            db, "resting", known | {host: max(until, known.get(host, 0)) for host, until in resting.items()}
        )


def _update(db: Database, name: str, value: object) -> None:
    if get_setting(db, name) != value:
        set_setting(db, name, value)
