"""`serve`: the directory in a browser."""

from pathlib import Path

import click

import crawler
from classifier.errors import WebgroveError
from crawler.cli.commands.common import db_option
from crawler.cli.console import say

LOOPBACK = "127.0.0.1"
THREADS = 12  # some may be waiting for a slow host, or for an export


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@click.option("--title", default="", help="The directory's name. Remembered.")
@db_option
def serve(port: int, title: str, db: Path) -> None:
    """Make, browse, edit and export a directory in a browser. Only this machine can connect."""
    import logging

    from waitress import create_server

    from crawler.demo import demo_site_of
    from crawler.server.app import create_app
    from crawler.server.crawling import MAX_UPLOAD_BYTES
    from crawler.server.upkeep import Upkeep

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    upkeep = Upkeep(db, title)
    if title and db.exists():
        crawler.Directory(db).set_title(title)
    app = create_app(upkeep)
    try:
        server = create_server(
            app, host=LOOPBACK, port=port, threads=THREADS, max_request_body_size=2 * MAX_UPLOAD_BYTES
        )
    except OSError as error:
        raise WebgroveError(f"Cannot use port {port}: {error.strerror}. Name another with --port.") from None
    upkeep.start()
    address = f"http://{LOOPBACK}:{server.effective_port}/"
    news = f"Serving {db} at {address}" if db.exists() else f"There is no {db} yet. Start it at {address}"
    with demo_site_of(db):
        say(f"{news} (Ctrl-C stops it)")
        server.run()


COMMANDS = [serve]
