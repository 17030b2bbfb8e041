"""Starting, watching, stopping and continuing a crawl, and refreshing."""

import os
import re
import tempfile
from collections.abc import Iterator
from dataclasses import astuple, replace
from pathlib import Path
from threading import Lock

from flask import Blueprint, redirect, request
from werkzeug import Response
from werkzeug.datastructures import FileStorage

from classifier.errors import InputError
from crawler.engine.options import Options
from crawler.engine.starting import Start
from crawler.inputs.seeds import read_seeds, read_urls
from crawler.inputs.seeds.seed import Seed
from crawler.server.context import directory, live_page, reading, upkeep
from crawler.server.jobs import Job
from crawler.store import state
from crawler.store.database import is_busy, open_database
from crawler.store.status import load_status

MAX_UPLOAD_BYTES = 20 * 1024 * 1024
OPTIONS = ("max_pages", "delay", "hosts", "language", "contact", "proxy", "topic", "entries")
LIFTED = {"hosts": "any", "language": "any"}  # what an emptied field means, for an option that is remembered

crawling = Blueprint("crawling", __name__)
_starting = Lock()


@crawling.get("/crawl")
def page(error: str = "") -> str:
    with reading() as listing:
        db, job = listing.db, upkeep().job
        is_ours = bool(job and job.is_running)
        remembered = {
            "title": upkeep().title,
            "hosts": ", ".join(state.HOSTS.get(db) or ()),
            "language": ", ".join(state.LANGUAGES.get(db)),
            "contact": state.CONTACT.get(db) or "",
        }
        return live_page(
            "crawl.html",
            listing,
            job=job,
            status=upkeep().overview.status if is_ours else load_status(db),
            is_new=not listing.origin() and not (job and is_ours and job.task == "crawl"),
            is_taken=not is_ours and is_busy(upkeep().path),
            typed=remembered | upkeep().options | request.form.to_dict(),
            rows=_rows() or upkeep().rows,
            service=os.environ.get("WEBGROVE_SEARXNG") or os.environ.get("WEBGROVE_WIKI") or "Wikipedia",
            error=error,
        )


@crawling.post("/crawl")
def start() -> Response:
    """All input is checked before the file is made."""
    seeds, options, path = [*_typed_seeds(), *_uploaded_seeds(), *_ticked_seeds()], _options(), upkeep().path
    with reading() as listing:
        if not (listing.origin() or any(seed.url for seed in seeds)):
            raise InputError("Give at least one example: paste its address, or choose a file of them.")
    Start(Options.from_arguments(options))
    with open_database(path, create=True):
        _launch("crawl", {"db": str(path), "seeds": list(map(astuple, seeds)), **options})
    if title := request.form.get("title", "").strip():
        directory(quiet=True).set_title(title)
    return redirect("/crawl", 303)


@crawling.post("/refresh")
def refresh() -> Response:
    checked = Options.from_arguments(_options())
    _launch(
        "refresh",
        {"db": str(upkeep().path), "delay": checked.delay, "hosts": checked.hosts, "proxy": checked.proxy},
    )
    return redirect("/crawl", 303)


@crawling.post("/discover")
def discover() -> Response:
    """With no words, the directory's own categories are asked about."""
    options, words = _options(), request.form.get("words", "").strip()
    if not (words or (upkeep().path.exists() and directory().status().listed)):
        raise InputError("Type a few words to find examples for, such as urban beekeeping.")
    arguments: dict[str, object] = {name: options.get(name) for name in ("hosts", "contact", "proxy")}
    arguments |= {
        "delay": Options.from_arguments(options).delay,
        "searxng": request.form.get("searxng", "").strip(),
    }
    arguments |= {"topic": words} if words else {"db": str(upkeep().path)}
    _launch("search", arguments | {"language": options.get("language")})
    upkeep().options = request.form.to_dict()  # nothing has been saved, so all that was typed is kept
    upkeep().rows = _rows()
    return redirect("/crawl", 303)


@crawling.post("/stop")
def stop() -> Response:
    if job := upkeep().job:
        job.stop()
    return redirect("/crawl", 303)


@crawling.errorhandler(InputError)
def refuse(error: InputError) -> tuple[str, int]:
    """The form comes back as it was typed."""
    return page(str(error)), 400


def _launch(task: str, arguments: dict[str, object]) -> None:
    with _starting:
        if ((job := upkeep().job) and job.is_running) or (is_busy(upkeep().path)):
            raise InputError("A crawl or a refresh is running already. Wait for it, or stop it.")
        upkeep().job = Job(task, arguments)
        upkeep().options = {
            name: request.form.get(name, "") for name in ("max_pages", "delay", "proxy", "searxng")
        }
        upkeep().rows = []


def _options() -> dict[str, str]:
    typed = {name: request.form[name].strip() or LIFTED.get(name) for name in OPTIONS if name in request.form}
    return {name: value for name, value in typed.items() if value}


def _rows() -> list[tuple[str, str]]:
    return list(zip(request.form.getlist("category"), request.form.getlist("urls"), strict=False))


def _typed_seeds() -> Iterator[Seed]:
    """Typed text is only ever addresses, and never the name of a file."""
    for number, (category, text) in enumerate(_rows(), start=1):
        where = category.strip() or f"Category {number}"
        if seeds := read_urls(text, where, category):
            yield from seeds
        elif category.strip():  # which is known by its name alone
            yield Seed.typed(where, "", category)


def _ticked_seeds() -> Iterator[Seed]:
    found = job.found if (job := upkeep().job) else []
    ticked = request.form.getlist("found")
    return (
        Seed.typed("A page that was found", url, category) for url, category, *_ in found if url in ticked
    )


def _uploaded_seeds() -> list[Seed]:
    upload: FileStorage | None = request.files.get("file")
    if not (upload and upload.filename):
        return []
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "seeds" + re.sub(r"[^.\w]", "", Path(upload.filename).suffix)[:10])
        upload.save(path)
        try:
            seeds = read_seeds(str(path))
        except InputError as error:
            raise InputError(str(error).replace(str(path), upload.filename)) from None
    named = Seed.typed(upload.filename, "", request.form.get("file_category", "")).category
    return [
        replace(it, category=it.category or named, where=it.where.replace(str(path), upload.filename))
        for it in seeds
    ]
