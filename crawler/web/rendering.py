"""The templates and their assets. Whatever is put into a template is escaped."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from crawler.messages import counted, minute
from crawler.store.entries import Entry
from crawler.urls import is_web

STATIC = Path(__file__).with_name("static")


@cache
def environment() -> Environment:
    templates = Environment(
        loader=FileSystemLoader([Path(__file__).with_name("templates"), STATIC]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters.update(
        number="{:,}".format,
        percent="{:.0%}".format,
        counted=counted,
        points=points,
        source=source,
        minute=minute,
    )
    templates.tests["web"] = is_web
    return templates


def render(template: str, /, **context: object) -> str:
    return environment().get_template(template).render(context)


def render_standalone(template: str, /, **context: object) -> str:
    """A page that needs no other file: it holds its own styles, and may load and run nothing."""
    stylesheet = Markup((STATIC / "style.css").read_text(encoding="utf-8"))
    return render(template, inline_stylesheet=stylesheet, **context)


def source(entry: Entry) -> str:
    """Where an entry is from. A site may call itself anything, so its host always shows."""
    host = entry.host.removeprefix("www.")
    return (
        host
        if entry.site_name.lower() in ("", host, entry.host, entry.title.lower())
        else f"{entry.site_name[:60]} · {host}"
    )


def points(shares: Iterable[float]) -> str:
    """Values from 0 to 1 as the points of an SVG line, spread evenly across a square of side 100."""
    heights = [100 - 100 * share for share in shares]
    heights *= 2 if len(heights) == 1 else 1
    return " ".join(f"{100 * at / (len(heights) - 1):.1f},{y:.1f}" for at, y in enumerate(heights))
