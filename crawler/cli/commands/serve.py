"""`serve`: the directory in a browser."""

from pathlib import Path

import click

import crawler
from classifier.errors import WebgroveError
from crawler.cli.commands.common import db_option
from crawler.cli.console import say

LOOPBACK = "127.0.0.1"
MAX_REQUEST_BYTES = 64 * 1024  # the forms hold a name or a URL


@click.command()
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free port.")
@click.option("--title", default="", help="The directory's name. Remembered.")
@db_option
def serve(port: int, title: str, db: Path) -> None:
    """Browse, search and review the directory, also while a crawl runs. Only this machine can connect."""
    import logging

    from waitress import create_server

    from crawler.web.app import create_app
    from crawler.web.upkeep import Upkeep

    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    upkeep = Upkeep(db)
    if title:
        crawler.Directory(db).set_title(title)
    app = create_app(upkeep)
    try:
        server = create_server(app, host=LOOPBACK, port=port, max_request_body_size=MAX_REQUEST_BYTES)
    except OSError as error:
        raise WebgroveError(f"Cannot use port {port}: {error.strerror}. Name another with --port.") from None
    upkeep.start()
    say(f"Serving {db} at http://{LOOPBACK}:{server.effective_port}/ (Ctrl-C stops it)")
    server.run()


COMMANDS = [serve]
