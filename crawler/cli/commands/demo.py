from pathlib import Path

import click

from crawler.cli.console import say


@click.command()
@click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default="demo.db",
    help="The file for the result. An earlier demo's is replaced.",
)
def demo(db: Path) -> None:
    """Crawl a small built-in site, which is served on this machine."""
    from crawler.cli.crawling import crawling
    from crawler.cli.summary import say_summary
    from crawler.demo import INTRODUCTION, run_demo

    say(INTRODUCTION)
    with crawling():
        result = run_demo(db)
    say_summary(result)


COMMANDS = [demo]
