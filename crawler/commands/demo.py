from pathlib import Path

import click


@click.command()
@click.option(
    "--db",
    type=click.Path(dir_okay=False, path_type=Path),
    default="demo.db",
    help="The file for the result. An earlier demo's is replaced.",
)
def demo(db: Path) -> None:
    """Crawl a small built-in site. Needs no internet."""
    from crawler.demo import run_demo

    run_demo(db)


COMMANDS = [demo]
